// Doctrine, in Symfony's console and as programs of its own.
import { sqlAfter } from './databases.ts';
import { FORCES, inProduction, MANY, RELOADS, UNDOES, WIPES } from './migrations.ts';
import { outsideTests, symfony } from './test-databases.ts';
import { firstOf, subcommands, type Family, type Tool } from './tool.ts';

/** Symfony's console, which Artisan is built on, takes a command's name in any case. There `-n` only says to ask nothing. */
export const symfonyConsole =
  (...tools: Tool[]): Tool =>
  (call, context) => {
    const args = call.args.filter((arg) => arg !== '-n').map((arg) => (/^\w+(:[\w-]+)+$/.test(arg) ? arg.toLowerCase() : arg));
    return firstOf(...tools)({ ...call, args }, context);
  };

const prefixesOf = (word: string): string => `(${Array.from(word, (_, index) => word.slice(0, index + 1)).join('|')})`;

/** A pattern for any of these commands. Each part of a name may be cut short, as in `d:d:d`. */
export const shortened = (...names: string[]): string => names.map((name) => name.split(':').map(prefixesOf).join(':')).join('|');

const asWord = (pattern: string): RegExp => new RegExp(`(^| )(${pattern})( |$)`);

const FORCE = asWord('-[nqv]*f[nqv]*|--force');
const MIGRATE = shortened('doctrine:migrations:migrate', 'migrations:migrate', 'migrate');
const EXECUTE = shortened('doctrine:migrations:execute', 'migrations:execute', 'execute');
const SQL = asWord(shortened('dbal:run-sql', 'doctrine:query:sql'));
const DQL = asWord(shortened('doctrine:query:dql', 'orm:run-dql'));

/** DQL reads as SQL does, but its DELETE needs no FROM. */
const runsDql: Tool = (call, context) =>
  call.args.includes('--show-sql')
    ? undefined
    : sqlAfter(DQL)({ ...call, args: call.args.map((arg) => arg.replace(/^\s*delete\s+(from\s+)?/i, 'DELETE FROM ')) }, context);

const doctrine = symfonyConsole(
  subcommands(
    // `--dump-sql` stops a forced drop, but not a forced update. `--write-sql` stops no migration.
    [
      shortened('doctrine:database:drop', 'doctrine:schema:drop', 'orm:schema-tool:drop'),
      WIPES,
      { with: FORCE, unless: /--dump-sql/ },
    ],
    [shortened('doctrine:schema:update', 'orm:schema-tool:update'), FORCES, { with: FORCE }],
    [shortened('doctrine:mongodb:schema:drop'), WIPES, { unless: /^(?!.*--(db|collection)).*--(search-)?index/ }],
    [
      shortened('doctrine:fixtures:load', 'doctrine:mongodb:fixtures:load', 'hautelook:fixtures:load'),
      RELOADS,
      { unless: /--append/ },
    ],
    [shortened('foundry:load-fixtures', 'foundry:load-stories'), RELOADS, { unless: asWord('-a|--append') }],
    [`${MIGRATE} first|0|current-${MANY}`, UNDOES],
  ),
  inProduction('APP_ENV', `${MIGRATE} prev|current-\\d+`),
  inProduction('APP_ENV', EXECUTE, { with: /--down/ }),
  sqlAfter(SQL),
  runsDql,
);

export const DOCTRINE: Family = {
  console: outsideTests(symfony, doctrine),
  'doctrine doctrine-migrations doctrine-dbal': doctrine,
};
