// A test database is rebuilt by every run. But naming the test environment does not always select one.
import { dirname, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { from, hasHole, Options, type Call } from '@oguard/shell';
import type { ShellContext } from '../context.ts';
import type { Tool } from './tool.ts';

export type UsesTestDatabase = (call: Call, context: ShellContext) => boolean;

export const outsideTests =
  (usesTestDatabase: UsesTestDatabase, tool: Tool): Tool =>
  (call, context) => {
    const reason = tool(call, context);
    return reason === undefined || usesTestDatabase(call, context) ? undefined : reason;
  };

type Settings = Partial<Record<string, string>>;

/** The name of a database, or an address that ends in one. */
const FOR_TESTS = /(^|[^a-z])test(s|ing)?([^a-z/][^/]*)?$|:memory:$/i;

export const isForTests = (name: string): boolean => FOR_TESTS.test(name.replace(/\?.*/, ''));

/** From the command's own text. Rake takes variables as arguments too. */
export const variableOf = ({ args, variables }: Call, name: string): string | undefined =>
  args.findLast((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1) ?? variables.get(name)?.[0];

/** A folder of the application. In a container, the application is taken to be where the command was typed. */
export const folderOf = (call: Call, context: ShellContext, path: string): string =>
  context.holes.fill(from(call.elsewhere ? context.place.cwd : call.cwd, path))[0] ?? '';

/** Reads the files of the application whose top folder is given. */
export function readerFor(call: Call, context: ShellContext, top: string): (file: string) => string | undefined {
  const folder = call.elsewhere ? context.place.cwd : folderOf(call, context, top);
  return (file) =>
    hasHole(folder) ? undefined : (context.written.get(resolve(folder, file)) ?? context.read(resolve(folder, file)));
}

const settingsIn = (...texts: (string | undefined)[]): Settings => parseEnv(texts.join('\n'));

function laravelDatabase({
  DB_URL,
  DATABASE_URL,
  DB_CONNECTION = 'sqlite',
  DB_HOST = '127.0.0.1',
  DB_PORT,
  DB_DATABASE,
}: Settings): string {
  const server = DB_CONNECTION === 'sqlite' ? [] : [DB_HOST.replace('localhost', '127.0.0.1'), DB_PORT];
  return DB_URL || DATABASE_URL || [DB_CONNECTION, ...server, DB_DATABASE].join(' ');
}

/** Laravel reads `.env.testing` if there is one, and else `.env`. With a cached configuration it reads neither. */
export const laravel: UsesTestDatabase = (call, context) => {
  const options = new Options(call.args, '--env --database');
  if (isForTests(options.value('--database') ?? '')) return true;
  const read = readerFor(call, context, dirname(call.path));
  if (read('bootstrap/cache/config.php') !== undefined) return false;
  const given = variableOf(call, 'DB_URL') ?? variableOf(call, 'DB_DATABASE');
  if (given !== undefined) return isForTests(given);
  const environment = options.value('--env') ?? variableOf(call, 'APP_ENV') ?? '';
  const own = /^test(ing)?$/.test(environment) ? read(`.env.${environment}`) : undefined;
  if (own === undefined) return false;
  const usual = read('.env');
  return usual === undefined || laravelDatabase(settingsIn(own)) !== laravelDatabase(settingsIn(usual));
};

/** Symfony's recipe gives the test database a suffix, which SQLite ignores. */
export const symfony: UsesTestDatabase = (call, context) => {
  if ((new Options(call.args, '--env -e').value('--env -e') ?? variableOf(call, 'APP_ENV')) !== 'test') return false;
  const read = readerFor(call, context, call.path.includes('/') ? `${dirname(call.path)}/..` : '.');
  const usual = settingsIn(read('.env'), read('.env.local')).DATABASE_URL;
  const own =
    variableOf(call, 'DATABASE_URL') ?? settingsIn(read('.env'), read('.env.test'), read('.env.test.local')).DATABASE_URL ?? '';
  if (isForTests(own) || own.includes('%kernel.environment%')) return true;
  const config = [read('config/packages/doctrine.yaml'), read('config/packages/test/doctrine.yaml')].join('\n');
  if (/^\s*dbname(_suffix)?:.*test/m.test(config) && !own.startsWith('sqlite')) return true;
  const ofTests = settingsIn(read('.env.test'), read('.env.test.local')).DATABASE_URL;
  return ofTests === own && own !== usual;
};

/** `DATABASE_URL` outranks `database.yml` in every environment, and a task for `all` reaches every local database. */
export const rails: UsesTestDatabase = (call, context) => {
  const environment = variableOf(call, 'RAILS_ENV') ?? new Options(call.args, '-e --environment').value('-e --environment --env');
  if (environment !== 'test' || call.args.some((arg) => /^db:\w+:all$/.test(arg))) return false;
  const read = readerFor(call, context, '.');
  const usual = settingsIn(read('.env')).DATABASE_URL;
  const url = variableOf(call, 'DATABASE_URL');
  if (url !== undefined) return url === '' || isForTests(url);
  const own = settingsIn(read('.env.test'), read('.env.test.local')).DATABASE_URL;
  const hasOwnUrl = /^test:\n(?:[ \t].*\n)*?\s+url:(?!.*\WDATABASE_URL)/m.test(read('config/database.yml') ?? '');
  return !usual || isForTests(usual) || hasOwnUrl || (own !== undefined && own !== usual);
};

export const ecto: UsesTestDatabase = (call) => variableOf(call, 'MIX_ENV') === 'test';
