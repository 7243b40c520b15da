import { sqlClient } from './databases.ts';
import { firstOf, subcommands, type Family, type Tool } from './tool.ts';

const WIPES = 'Wipes the database: every table and all its data.';
const EMPTIES = "Deletes every row of a model's table.";
const UNDOES = 'Undoes every migration, dropping the tables and their data.';
const FORCES = 'Forces the schema onto the database, dropping the columns and tables that differ, with their data.';

/** A test database is rebuilt by every run. */
const outsideTests =
  (tool: Tool): Tool =>
  (call, scene) => {
    const environments = ['RAILS_ENV', 'MIX_ENV', 'APP_ENV'].flatMap((name) => call.variables.get(name) ?? []);
    return environments.includes('test') || /(RAILS_ENV=|--env[= ])test(ing)?\b/.test(call.args.join(' '))
      ? undefined
      : tool(call, scene);
  };

/** For a task whose text cannot be read, its name is all there is to go by. */
const taskName = subcommands([
  '... (.*:)?(db|database)[:_-](reset|drop|wipe|nuke|destroy)(:.*)?|(reset|drop|wipe|nuke)[:_-](db|database)',
  'By its name, the task wipes a database, with all its data.',
  { unless: /(^| )(-n|view|info|pkg|help|install|add|show)( |$)/ },
]);

export const MIGRATIONS: Family = {
  prisma: firstOf(
    subcommands(
      ['migrate reset', WIPES],
      ['db push', WIPES, { with: /--force-reset/ }],
      ['db push', FORCES, { with: /--accept-data-loss/ }],
    ),
    (call, scene) => (call.args.includes('execute') ? sqlClient('', '--file')(call, scene) : undefined),
  ),
  'drizzle-kit': subcommands(['push(:\\w+)?', FORCES, { with: /--force/ }], ['drop', 'Deletes a migration from the history.']),
  knex: subcommands(['migrate:rollback', UNDOES, { with: /--all/ }]),
  'sequelize sequelize-cli': subcommands(['db:drop', WIPES], ['db:migrate:undo:all', UNDOES]),
  'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm': subcommands(['schema:(drop|fresh)|migration:fresh', WIPES]),
  'rails rake': outsideTests(
    subcommands(
      ['... db:(drop|reset|purge|truncate_all|migrate:reset|schema:load|structure:load|seed:replant)(:\\w+)?', WIPES],
      ['db:migrate VERSION=0', UNDOES],
      ['runner|r', EMPTIES, { with: /\b[A-Z]\w*\.(all\.)?(delete|destroy)_all\b/ }],
    ),
  ),
  'manage.py django-admin': subcommands(
    ['flush|reset_db|reset_schema', WIPES],
    ['migrate \\w+ zero', UNDOES],
    ['shell', EMPTIES, { with: /\.objects\.all\(\)\.delete\(/ }],
  ),
  alembic: subcommands(['downgrade base', UNDOES, { unless: /--sql/ }]),
  artisan: outsideTests(subcommands(['migrate:(fresh|reset|refresh)|db:wipe', WIPES])),
  console: outsideTests(subcommands(['doctrine:(database|schema):drop', WIPES])),
  mix: outsideTests(subcommands(['ecto\\.(drop|reset)', WIPES])),
  supabase: subcommands(
    ['db reset', WIPES],
    ['stop', "Deletes the local database's data.", { with: /--no-backup/ }],
    ['projects|branches delete', 'Deletes a Supabase project or branch {}, with its database.'],
  ),
  flyway: subcommands(['clean', WIPES]),
  liquibase: subcommands(['drop-all|dropAll', WIPES]),
  'dbmate migrate': subcommands(['drop', WIPES]),
  goose: subcommands(['... reset', UNDOES]),
  'sqlx diesel': subcommands(['database|db drop|reset', WIPES]),
  atlas: subcommands(['schema clean', WIPES]),
  dotnet: subcommands(['ef database drop', WIPES]),
  'npm pnpm yarn bun make just task nx turbo': taskName,
};
