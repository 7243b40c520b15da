// Knex and Sequelize. Their settings are code, so only what is written out plainly in them is read.
import { dirname, join, resolve } from 'node:path';
import { from, hasHole, Options, type Call } from '@oguard/shell';
import type { ShellContext } from '../context.ts';
import { judgeDeletion } from '../disk/deletion.ts';
import { namesIn } from '../disk/files.ts';
import { inProduction, UNDOES, WIPES } from './migrations.ts';
import { folderOf, isForTests, outsideTests, readerFor, variableOf, type UsesTestDatabase } from './test-databases.ts';
import { firstOf, firstReason, isRehearsal, naming, subcommands, type Family, type Tool } from './tool.ts';

const optionOf = ({ args }: Call, flag: string): string | undefined => new Options(args, flag).value(flag);

const environmentOf = (call: Call): string => optionOf(call, '--env') ?? variableOf(call, 'NODE_ENV') ?? 'development';

/** What follows `key:` in an object's text, with all that it has in brackets. */
function valueOf(key: string, text: string): string | undefined {
  const match = new RegExp(`(?<![\\w-])${key}["']?\\s*:`).exec(text);
  if (!match) return undefined;
  const rest = text.slice(match.index + match[0].length);
  let depth = 0;
  for (const { 0: mark, index } of rest.matchAll(/[,(){}[\]]/g)) {
    if (depth === 0 && ',)}]'.includes(mark)) return rest.slice(0, index);
    if (mark !== ',') depth += '({['.includes(mark) ? 1 : -1;
  }
  return rest;
}

/** The path in a value such as `'./db/seeds'` or `path.join(__dirname, 'db', 'seeds')`. */
function pathOf(key: string, text: string): string | undefined {
  const parts = valueOf(key, text)?.match(/(["'`]).*?\1/g);
  return parts ? join('.', ...parts.map((part) => part.slice(1, -1).replace('${__dirname}', ''))) : undefined;
}

const DATABASE_SETTING =
  /\b(?:database|filename|storage|connection(?:String)?|url|use_env_variable)["']?\s*:\s*([^\s,{}][^,{}\n]*)/g;

/** An environment that the settings lack gets the usual database, so its own entry must name one for tests. */
const testEntry =
  (urlFlag: string, settingsOf: (call: Call, context: ShellContext) => string): UsesTestDatabase =>
  (call, context) => {
    const url = optionOf(call, urlFlag);
    if (url !== undefined) return isForTests(url);
    const environment = environmentOf(call);
    if (!/^test(ing)?$/.test(environment)) return false;
    const entry = valueOf(environment, settingsOf(call, context)) ?? '';
    const names = [...entry.matchAll(DATABASE_SETTING)].flatMap(([, value = '']) => value.split(/\|\||\?\?/));
    return names.length > 0 && names.every((name) => isForTests(name.replace(/["'`\s]/g, '')));
  };

function knexfileOf(call: Call, context: ShellContext): { folder: string; text: string } {
  const given = optionOf(call, '--knexfile');
  const top = optionOf(call, '--cwd') ?? '.';
  const read = readerFor(call, context, top);
  const files = given === undefined ? ['js', 'ts', 'cjs', 'mjs'].map((ending) => `knexfile.${ending}`) : [given];
  return { folder: from(top, dirname(given ?? '.')), text: files.map(read).find(Boolean) ?? '' };
}

const EMPTIES_TABLE =
  /^(?![ \t]*\/\/).*?\(\s*["'`]([\w.]+)["'`]\s*\)\s*\.(?:del|delete|truncate)\(\)(?!\s*\.where)|\.raw\(\s*["'`]\s*truncate\b/im;

/** The seed that `knex seed:make` writes starts by emptying its table, and most seeds keep that line. */
const emptiesBeforeSeeding: Tool = (call, context) => {
  if (!call.args.includes('seed:run') || isRehearsal(call.args)) return undefined;
  const { folder, text } = knexfileOf(call, context);
  const entry = valueOf(environmentOf(call).replace(/\W/g, '.'), text) ?? '';
  const directory = pathOf('directory', valueOf('seeds', entry) ?? valueOf('seeds', text) ?? '') ?? 'seeds';
  const seeds = folderOf(call, context, `${folder}/${directory}`);
  if (hasHole(seeds)) return undefined;
  const specific = optionOf(call, '--specific');
  return firstReason(specific === undefined ? namesIn(seeds) : [specific], (file) =>
    EMPTIES_TABLE.test(context.read(resolve(seeds, file)) ?? '')
      ? naming('Runs a seed that first deletes every row of a table {}.', [file])
      : undefined,
  );
};

/** A path that Sequelize takes from a flag or from `.sequelizerc`. */
const sequelizePath = (name: string, call: Call, context: ShellContext): string | undefined =>
  optionOf(call, `--${name}`) ??
  pathOf(name, readerFor(call, context, '.')(optionOf(call, '--options-path') ?? '.sequelizerc') ?? '');

function sequelizeSettings(call: Call, context: ShellContext): string {
  const given = sequelizePath('config', call, context);
  const files = given === undefined ? ['config/config.json', 'config/config.js'] : [given];
  return files.map(readerFor(call, context, '.')).find(Boolean) ?? '';
}

/** `sequelize init --force` deletes the folders that it is to make. */
const startsAfresh: Tool = (call, context) => {
  const command = call.args.find((arg) => /^init(:|$)/.test(arg));
  if (command === undefined || !call.args.includes('--force') || isRehearsal(call.args)) return undefined;
  const folders = ['models', 'migrations', 'seeders']
    .filter((name) => command === 'init' || command === `init:${name}`)
    .map((name) => sequelizePath(`${name}-path`, call, context) ?? name);
  const settings = /^init(:config)?$/.test(command) ? [sequelizePath('config', call, context) ?? 'config/config.json'] : [];
  return judgeDeletion([...folders, ...settings], call, context, { recursive: true });
};

export const NODE_MIGRATIONS: Family = {
  knex: outsideTests(
    testEntry('--connection', (call, context) => knexfileOf(call, context).text),
    firstOf(
      subcommands(['migrate:rollback', UNDOES, { with: /(^| )--all( |$)/ }]),
      inProduction('NODE_ENV', 'migrate:(rollback|down)'),
      emptiesBeforeSeeding,
    ),
  ),
  'sequelize sequelize-cli': firstOf(
    outsideTests(
      testEntry('--url', sequelizeSettings),
      firstOf(
        subcommands(
          ['db:drop', WIPES],
          ['db:migrate:undo:all', UNDOES],
          ['db:seed:undo(:all)?', 'Undoes seeds, which as a rule empties the seeded tables.'],
        ),
        inProduction('NODE_ENV', 'db:migrate:undo'),
      ),
    ),
    startsAfresh,
  ),
};
