// The consoles of web frameworks.
import { sqlAfter } from './databases.ts';
import { shortened, symfonyConsole } from './doctrine.ts';
import { alembic, EMPTIES, inProduction, MANY, RELOADS, UNDOES, WIPES } from './migrations.ts';
import { ecto, laravel, outsideTests, rails, variableOf } from './test-databases.ts';
import { firstOf, subcommands, type Family, type Tool } from './tool.ts';

/** For a console that takes its code in an argument or on standard input. */
const runsCode =
  (words: string, code: RegExp, reason = EMPTIES): Tool =>
  (call, context) =>
    code.test([...call.args, call.stdin ?? ''].join(' ')) && !call.args.includes('--sandbox')
      ? subcommands([words, reason])(call, context)
      : undefined;

const LISTS_TASKS = { unless: /(^| )(-[TDWPn]|--(tasks|describe|where|prereqs)|g|generate)( |$)/ };
const SIMULATED = { unless: /--simulate/ };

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
        ['... db:(rollback|migrate:redo)(:\\w+)?', UNDOES, { with: new RegExp(`STEP=${MANY}`) }],
      ),
      (call, context) =>
        variableOf(call, 'VERSION') === '0'
          ? subcommands(['... db:migrate(:(?!status)\\w+)?', UNDOES])(call, context)
          : undefined,
      inProduction('RAILS_ENV', '... db:(rollback|migrate:(down|redo))(:\\w+)?'),
      runsCode('runner|r|console|c', /\b[A-Z]\w*\.(all\.|unscoped\.)?(delete|destroy)_all\b/),
    ),
  ),
  'manage.py manage django-admin django-admin.py django': firstOf(
    subcommands(
      ['flush|reset_db|reset_schema', WIPES],
      ['migrate .+ zero', UNDOES, { unless: /--(fake|plan|check|prune)( |$)/ }],
      ['syncdata', 'Deletes the rows that the fixtures lack.', { unless: /--skip-remove/ }],
      ['set_fake_(emails|passwords)', "Overwrites every user's email address or password."],
    ),
    runsCode('shell|shell_plus', /\.objects(\.(all\(\)|filter\(\)|using\([^()]*\)))+\.delete\(/),
    runsCode('shell|shell_plus', /call_command\(\s*["'](flush|reset_db|reset_schema)["']/, WIPES),
    sqlAfter(/(^| )dbshell( |$)/, '-f --file'),
  ),
  flask: alembic('db'),
  artisan: outsideTests(
    laravel,
    symfonyConsole(
      subcommands(
        [
          `(\\w+:)?migrate[:-](fresh|reset|refresh)|${shortened('migrate:fresh', 'migrate:reset', 'migrate:refresh', 'db:wipe')}`,
          WIPES,
          { unless: /:ref\w* .*--step[= ](?!99)[1-9]\d?( |$)/ },
        ],
        [shortened('migrate:rollback'), UNDOES, { with: new RegExp(`--step[= ]${MANY}`) }],
      ),
      inProduction('APP_ENV', shortened('migrate:rollback', 'migrate:refresh')),
      runsCode('tinker', /(::|table\([^)]*\)->|query\(\)->)(truncate|delete)\(\)|Schema::drop/),
    ),
  ),
  mix: outsideTests(
    ecto,
    firstOf(
      subcommands(
        ['... (ecto|ash|ash_postgres)\\.(drop|reset),?', WIPES],
        ['... ecto\\.rollback,?', UNDOES, { with: new RegExp(`--all|--to(-exclusive)?[= ]0\\b|(-n|--step)[= ]${MANY}`) }],
      ),
      inProduction('MIX_ENV', '... ecto\\.rollback,?'),
    ),
  ),
  ace: subcommands(
    ['migration:(fresh|refresh|reset)|db:(wipe|truncate)', WIPES],
    ['migration:rollback', UNDOES, { with: new RegExp(`--batch[= ]0\\b|--step[= ]${MANY}`) }],
  ),
  'payload spark': subcommands(['migrate:(fresh|refresh|reset)', WIPES]),
  wp: firstOf(
    subcommands(
      ['db reset|drop|clean', WIPES],
      ['db import', "Runs a dump, which as a rule replaces the database's tables, losing what was written since."],
      ['site empty', "Deletes all of the site's posts, comments and terms."],
    ),
    sqlAfter(/(^| )db (query|cli)( |$)/),
  ),
  drush: firstOf(
    subcommands(
      ['... sql[:-](drop|create)|site[:-]install|sin?', WIPES, SIMULATED],
      ['... sql[:-]sync', 'Replaces the target database with a copy of another.', SIMULATED],
      ['... sql[:-]sanitize|sqlsan', "Overwrites every user's email address and password.", SIMULATED],
    ),
    sqlAfter(/^(?!.*--simulate)(.* )?(sql[:-](query|cli)|sql[qc])( |$)/),
  ),
};
