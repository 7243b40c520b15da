// Which commands of migration tools, such as Prisma and Alembic, destroy data.
import { Options } from '@oguard/shell';
import { sqlAfter, sqlClient } from './databases.ts';
import { variableOf } from './test-databases.ts';
import { firstOf, subcommands, type Family, type Rule, type Tool } from './tool.ts';

export const WIPES = 'Wipes the database: every table and all its data.';
export const EMPTIES = "Deletes every row of a model's table.";
export const UNDOES = 'Undoes every migration, dropping the tables and their data.';
export const FORCES = 'Forces the schema onto the database, dropping the columns and tables that differ, with their data.';
export const RELOADS = 'Empties the tables, and fills them with fixtures.';
const IN_PRODUCTION = 'Undoes migrations in production, dropping what they added, with its data.';

/** A count of migrations so high that it is a way to say all of them. */
export const MANY = '(99|[1-9]\\d{2,})';

/** Undoing the latest migration is everyday work anywhere else. */
export const inProduction =
  (variable: string, words: string, condition?: Rule[2]): Tool =>
  (call, context) =>
    /^prod(uction)?$/.test(new Options(call.args, '--env -e').value('--env -e') ?? variableOf(call, variable) ?? '')
      ? subcommands([words, IN_PRODUCTION, condition])(call, context)
      : undefined;

export const isScratchDatabase = (url: string): boolean => /shadow|test|te?mp|scratch|:mem(ory)?:/i.test(url);

/** Flask-Migrate gives Alembic's commands a word of its own to start with. */
export const alembic = (start: string): Tool =>
  subcommands(
    [`${start} downgrade (.*@)?base`, UNDOES, { unless: /--sql( |$)/ }],
    [`${start} downgrade`, UNDOES, { with: new RegExp(`( |@|head)-${MANY}( |$)`), unless: /--sql( |$)/ }],
  );

/** For a task whose text cannot be read, its name is all there is to go by. */
const taskName = subcommands([
  '... (.*:)?(db|database)[:_-](reset|drop|wipe|nuke|destroy)(:.*)?|(reset|drop|wipe|nuke)[:_-](db|database)',
  'By its name, the task wipes a database, with all its data.',
  { unless: /(^| )(-n|view|info|pkg|help|install|add|show)( |$)/ },
]);

/** Prisma empties whichever database it is given as the shadow. */
const shadowsRealDatabase: Tool = ({ args }, { holes }) => {
  const options = new Options(args, '--shadow-database-url --from-url --to-url');
  const shadow = options.value('--shadow-database-url');
  if (shadow === undefined || options.has('--help -h')) return undefined;
  return isScratchDatabase(holes.show(shadow)) && !options.values('--from-url --to-url').includes(shadow)
    ? undefined
    : 'Wipes the database that is given as the shadow database, which may be a real one.';
};

const ALL = { with: /(^| )(--?all|-a)( |$)/ };
const RUN = /(^| )(-r|--run)( |$)/;

const entityFramework = (start: string): Tool =>
  subcommands([`${start} database drop`, WIPES], [`${start} database update 0`, UNDOES]);

export const MIGRATIONS: Family = {
  prisma: firstOf(
    subcommands(
      ['migrate reset', WIPES],
      ['db push', WIPES, { with: /--force-reset/ }],
      ['db push', FORCES, { with: /--accept-data-loss/ }],
    ),
    shadowsRealDatabase,
    (call, context) => (call.args.includes('execute') ? sqlClient('', '--file')(call, context) : undefined),
  ),
  'drizzle-kit': subcommands(['push(:\\w+)?', FORCES, { with: /--force/, unless: /--explain/ }]),
  kysely: firstOf(subcommands(['migrate:rollback', UNDOES, ALL], ['migrate rollback', UNDOES, ALL]), sqlAfter(/(^| )sql( |$)/)),
  'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm': firstOf(
    subcommands(['schema:drop', WIPES], ['schema:sync', FORCES]),
    sqlAfter(/(^| )query /),
  ),
  'mikro-orm mikro-orm-esm': subcommands(
    ['schema:(drop|fresh)', WIPES, { with: RUN }],
    ['schema:update', FORCES, { with: RUN, unless: /--safe/ }],
    ['migration:fresh', WIPES],
    ['migration:down', UNDOES, { with: /(--to|-t)[= ]0\b/ }],
  ),
  'db-migrate': subcommands(
    ['reset(:.+)?', UNDOES],
    ['down(:.+)?', UNDOES, { with: new RegExp(`(-c|--count)[= ]${MANY}`) }],
    ['db:drop', WIPES],
  ),
  'graphile-migrate': subcommands(['reset', WIPES, { with: /--erase/ }]),
  'alembic alembic.config': alembic(''),
  supabase: subcommands(
    // `migration down` resets the database too, and then applies fewer migrations.
    ['db reset', WIPES],
    ['migrations? down', WIPES],
    ['stop', "Deletes the local database's data.", { with: /--no-backup/ }],
    ['storage rm', 'Deletes stored objects in bulk {}.', { with: /(^| )(-r|--recursive)( |$)/ }],
    ['projects|branches delete', 'Deletes a Supabase project or branch {}, with its database.'],
  ),
  hasura: subcommands(['migrate apply', UNDOES, { with: /--down[= ]all|--goto[= ]-1/ }]),
  dbmate: subcommands(['drop', WIPES]),
  migrate: subcommands(['drop', WIPES], ['down', UNDOES, { unless: /\bdown +[^-]/ }], [`down ${MANY}`, UNDOES]),
  goose: subcommands(['... reset', UNDOES, { unless: /(^| )create / }], ['... down-to 0', UNDOES]),
  'sqlx diesel': subcommands(
    ['database|db drop|reset', WIPES],
    ['migration revert|redo', UNDOES, ALL],
    ['migrate revert', UNDOES, { with: /--target-version[= ]0\b/ }],
  ),
  cargo: subcommands(['sqlx database|db drop|reset', WIPES]),
  'sea-orm-cli': subcommands(['migrate fresh|refresh|reset', WIPES]),
  atlas: subcommands(['schema clean', WIPES], ['schema apply', FORCES, { with: /--auto-approve/ }]),
  phinx: subcommands(['rollback', UNDOES, { with: /(-t|--target)[= ]?(0|all)\b/, unless: /(^| )(-x|--fake)( |$)/ }]),
  dotnet: entityFramework('ef|dotnet-ef'),
  'dotnet-ef': entityFramework(''),
  'drop-database': subcommands(['', WIPES]),
  'update-database': subcommands(['0', UNDOES]),
  'npm pnpm yarn bun make just task nx turbo': taskName,
};
