import { hasHole, Options, type Call } from '@oguard/shell';
import type { ShellContext } from '../context.ts';
import { contentOf } from '../disk/listings.ts';
import { targetsOf } from '../disk/paths.ts';
import { zoneOf } from '../disk/zones.ts';
import { judgeSql } from './sql.ts';
import { firstReason, isRehearsal, naming, subcommands, type Family, type Tool } from './tool.ts';

const given = (texts: string[], { stdin }: Call, { holes }: ShellContext): string =>
  [...texts, stdin ?? ''].flatMap((text) => [text, ...(hasHole(text) ? holes.fill(text) : [])]).join(';\n');

/** A client that takes SQL in flags, in files or on standard input. */
export const sqlClient =
  (textFlags: string, fileFlags = ''): Tool =>
  (call, context) => {
    // An attached password is not a cluster of flags.
    const options = new Options(
      call.args.filter((arg) => !/^-[puhUd]\S{2,}$/.test(arg)),
      `${textFlags} ${fileFlags}`,
    );
    const files = options.values(fileFlags).flatMap((file) => contentOf(file, call, context));
    return options.has('--help') ? undefined : judgeSql(given([...options.values(textFlags), ...files], call, context));
  };

/** A wider tool with one subcommand that takes SQL, as an operand or as the value of any flag. */
export const sqlAfter =
  (subcommand: RegExp, fileFlags = '--file'): Tool =>
  (call, context) => {
    if (!subcommand.test(call.args.join(' ')) || isRehearsal(call.args) || call.args.includes('--dry_run')) return undefined;
    // After `--` come the flags of the client that the tool starts.
    const args = call.args.filter((arg) => arg !== '--');
    const files = new Options(args, fileFlags).values(fileFlags).flatMap((file) => contentOf(file, call, context));
    return judgeSql(given([...args.map((arg) => arg.replace(/^--?[\w-]+(=|$)/, '')), ...files], call, context));
  };

const sqlite: Tool = (call, context) => {
  const [file = ':memory:', ...sql] = call.args.filter((arg) => !/^--?[a-z]+$/.test(arg));
  const reason = file === ':memory:' || call.args.includes('-readonly') ? undefined : judgeSql(given(sql, call, context));
  const inScratch = (): boolean =>
    targetsOf(file, call, context).every(({ path, where }) => where === 'here' && zoneOf(path, context).kind === 'scratch');
  return reason && !inScratch() ? reason : undefined;
};

const mongo: Tool = (call, context) => {
  const code = given(new Options(call.args, '--eval').values('--eval'), call, context).replace(
    /(["'])(.*?)\1/g,
    (_, __, text: string) => (/^\w+$/.test(text) ? text : 'text'),
  );
  if (/\.dropDatabase\(/.test(code)) return 'Drops a MongoDB database, with all its collections.';
  const [, name, action] =
    /(\w{1,80})[)\]]?\.(drop\(|(?:deleteMany|remove|updateMany)\(\s*(?:\{\s*\}\s*[,)]|\)))/.exec(code) ?? [];
  return name && naming(`${action?.startsWith('update') ? 'Overwrites' : 'Deletes'} every document of a collection {}.`, [name]);
};

const redis: Tool = (call, context) => {
  const { operands } = new Options(call.args, '-h -p -a -u -n -s -r -i --user --pass --pattern --cacert --cert --key --cluster');
  const commands =
    operands.length > 0
      ? [operands]
      : given([], call, context)
          .split('\n')
          .map((line) => line.trim().split(/\s+/));
  return firstReason(commands, ([name = '', ...keys]) => {
    if (/^flushall;?$/i.test(name)) return 'Erases every key in every database of the Redis server.';
    if (/^flushdb;?$/i.test(name)) return 'Erases every key in the Redis database.';
    const piped = /^(del|unlink)$/i.test(name) && keys.some((key) => /^(\{\}|\$\(redis)/.test(context.holes.show(key)));
    return piped ? 'Erases every Redis key that the search finds.' : undefined;
  });
};

const dropdb: Tool = ({ args }) => {
  const options = new Options(args, '-h -p -U --host --port --username --maintenance-db');
  return options.has('--help --version -V') ? undefined : naming('Drops a database {}, with all its data.', options.operands);
};

const withFlag =
  (flags: string, reason: string): Tool =>
  ({ args }) =>
    args.some((arg) => flags.split(' ').includes(arg)) && !args.includes('--help') ? reason : undefined;

export const DATABASES: Family = {
  'psql pgcli usql': sqlClient('-c --command', '-f --file'),
  'mysql mariadb mycli cockroach cqlsh': sqlClient('-e --execute'),
  sqlcmd: sqlClient('-q -Q --query', '-i --input-file'),
  'clickhouse clickhouse-client snowsql': sqlClient('-q -Q --query'),
  'sqlite3 sqlite duckdb': sqlite,
  'mongo mongosh': mongo,
  'redis-cli valkey-cli keydb-cli': redis,
  'wrangler bq heroku turso supabase aws gcloud pscale fly flyctl rails': sqlAfter(
    /\b(d1 execute|query|pg:psql|db shell|execute-statement|start-query-execution|execute-sql|connect|dbconsole)\b/,
  ),
  dropdb,
  mysqladmin: ({ args }) =>
    args.includes('drop')
      ? naming('Drops a database {}, with all its data.', args.slice(args.indexOf('drop') + 1).slice(0, 1))
      : undefined,
  pg_restore: withFlag('-c --clean', "Drops the database's tables before restoring, losing what was written since the backup."),
  mongorestore: withFlag('--drop', 'Drops the collections before restoring, losing what was written since the backup.'),
  pg_dropcluster: subcommands(['', 'Deletes a PostgreSQL cluster {}, with all its databases.']),
  'kafka-topics kafka-topics.sh': withFlag('--delete', 'Deletes a Kafka topic, with its messages.'),
  etcdctl: subcommands(['del', 'Deletes every key under a prefix {}.', { with: /--prefix|--from-key/ }]),
  turso: subcommands(['db|group destroy', 'Destroys a database {}, with all its data.']),
  'pscale neon neonctl': subcommands([
    'databases?|branch(es)?|projects? delete',
    'Deletes a hosted database or one of its branches {}, with its data.',
  ]),
};
