// The consoles of web frameworks.
import { sqlAfter } from './databases.ts';
import { EMPTIES, FORCES, UNDOES, WIPES } from './migrations.ts';
import { ecto, laravel, rails, symfony, variableOf, type UsesTestDatabase } from './test-databases.ts';
import { firstOf, subcommands, type Family, type Tool } from './tool.ts';

const RELOADS = 'Empties the tables, and fills them with fixtures.';
const IN_PRODUCTION = 'Undoes migrations in production, dropping what they added, with its data.';

const outsideTests =
  (usesTestDatabase: UsesTestDatabase, tool: Tool): Tool =>
  (call, scene) => {
    const reason = tool(call, scene);
    return reason === undefined || usesTestDatabase(call, scene) ? undefined : reason;
  };

/** Undoing the latest migration is everyday work anywhere else. */
const inProduction =
  (variable: string, words: string): Tool =>
  (call, scene) =>
    /^prod(uction)?$/.test(variableOf(call, variable) ?? '') || /--env[= ]prod(uction)?\b/.test(call.args.join(' '))
      ? subcommands([words, IN_PRODUCTION])(call, scene)
      : undefined;

/** In Symfony's console, which Artisan is built on, `-n` only says to ask nothing. */
const unasked =
  (tool: Tool): Tool =>
  (call, scene) =>
    tool({ ...call, args: call.args.filter((arg) => arg !== '-n') }, scene);

/** For a console that takes its code in an argument or on standard input. */
const runsCode =
  (words: string, code: RegExp): Tool =>
  (call, scene) =>
    code.test([...call.args, call.stdin ?? ''].join(' ')) && !call.args.includes('--sandbox')
      ? subcommands([words, EMPTIES])(call, scene)
      : undefined;

/** Each part of a command's name may be cut short there, as in `d:d:d`. */
const shortened = (name: string): string =>
  name
    .split(':')
    .map((part) => `(${Array.from(part, (_, index) => part.slice(0, index + 1)).join('|')})`)
    .join(':');

const LISTS_TASKS = { unless: /(^| )(-[TDWPn]|--(tasks|describe|where|prereqs)|g|generate)( |$)/ };
const FORCED = { with: /(^| )(-f|--force)( |$)/ };

export const FRAMEWORKS: Family = {
  'rails rake': outsideTests(
    rails,
    firstOf(
      subcommands(
        // Loading the schema, which `db:setup` does too, drops each table before it makes it.
        [
          '... (app:)?db:(drop|reset|setup|purge|truncate_all|migrate:reset|schema:load|structure:load|seed:replant)(:\\w+)?',
          WIPES,
          LISTS_TASKS,
        ],
        ['... db:fixtures:load', RELOADS, LISTS_TASKS],
      ),
      (call, scene) =>
        variableOf(call, 'VERSION') === '0' ? subcommands(['... db:migrate(:(?!status)\\w+)?', UNDOES])(call, scene) : undefined,
      inProduction('RAILS_ENV', '... db:(rollback|migrate:(down|redo))(:\\w+)?'),
      runsCode('runner|r|console|c', /\b[A-Z]\w*\.(all\.|unscoped\.)?(delete|destroy)_all\b/),
    ),
  ),
  'manage.py django-admin django': firstOf(
    subcommands(['flush|reset_db|reset_schema', WIPES], ['migrate \\w+ zero', UNDOES, { unless: /--(fake|plan|check)( |$)/ }]),
    runsCode('shell|shell_plus', /\.objects\.all\(\)\.delete\(/),
  ),
  flask: subcommands(['db downgrade (.*@)?base', UNDOES, { unless: /--sql/ }]),
  artisan: outsideTests(
    laravel,
    unasked(
      firstOf(
        subcommands(['(\\w+:)?migrate[:-](fresh|reset|refresh)|db:wipe', WIPES, { unless: /migrate:refresh .*--step[= ][1-9]/ }]),
        inProduction('APP_ENV', 'migrate:(rollback|refresh)'),
        runsCode('tinker', /(::|table\([^)]*\)->|query\(\)->)(truncate|delete)\(\)|Schema::drop/),
      ),
    ),
  ),
  console: outsideTests(
    symfony,
    unasked(
      firstOf(
        subcommands(
          [`${shortened('doctrine:database:drop')}|${shortened('doctrine:schema:drop')}`, WIPES, FORCED],
          [shortened('doctrine:schema:update'), FORCES, FORCED],
          [`${shortened('doctrine:fixtures:load')}|hautelook:fixtures:load`, RELOADS, { unless: /--append/ }],
          [`${shortened('doctrine:migrations:migrate')} first|0`, UNDOES],
        ),
        sqlAfter(/\b(dbal:run-sql|doctrine:query:sql)\b/),
      ),
    ),
  ),
  mix: outsideTests(
    ecto,
    firstOf(
      subcommands(
        ['... (ecto|ash|ash_postgres)\\.(drop|reset),?', WIPES],
        ['... ecto\\.rollback,?', UNDOES, { with: /--all|--to[= ]0\b/ }],
      ),
      inProduction('MIX_ENV', '... ecto\\.rollback,?'),
    ),
  ),
  ace: subcommands(
    ['migration:(fresh|refresh|reset)|db:(wipe|truncate)', WIPES],
    ['migration:rollback', UNDOES, { with: /--batch[= ]0\b/ }],
  ),
  'payload spark': subcommands(['migrate:(fresh|refresh|reset)', WIPES]),
  wp: subcommands(['db reset|drop|clean', WIPES], ['site empty', "Deletes all of the site's posts, comments and terms."]),
  drush: subcommands(['... sql[:-](drop|create)|site[:-]install|si', WIPES]),
};
