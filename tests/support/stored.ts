// A repository as a release left it, kept in fixtures/state.
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '../../libs/base/store/src/database.ts';
import { ROOT } from '../../tools/scratch.mjs';
import { SteadyRepo } from './in-process.ts';
import { commitFirst, repoWithHome } from './tour.ts';

const DATABASE = '.oguard/state/state.db';
const fixture = (format, extension) => join(ROOT, `fixtures/state/format-${format}.${extension}`);
const slug = (path) => path.replace(/[^a-zA-Z0-9]/g, '-');

/** What stands in the fixture for each path of a machine. */
const places = (repo) =>
  Object.entries({
    '{repo}': repo.dir,
    '{slug}': slug(repo.dir),
    '{outside}': repo.outside,
    '{package}': ROOT,
    '{node}': process.execPath,
  });

/** What only reads the state. The release's own answers are kept with it. */
export const READINGS = [
  'status',
  'contract',
  'stats',
  'receipt --host claude --session one',
  'receipt --host opencode --session old',
  'policy verify',
];

export function withDatabase(repo, use) {
  const db = openDatabase(join(repo.dir, DATABASE));
  try {
    return use(db);
  } finally {
    db.close();
  }
}

function dump(db) {
  const lines = [];
  for (const { type, name, sql } of db.prepare("SELECT * FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'").all()) {
    lines.push(`${sql};`);
    if (type !== 'table') continue;
    const values = db.pragma(`table_info(${name})`).map((column) => `quote("${column.name}")`);
    for (const row of db
      .prepare(`SELECT ${values.join(', ')} FROM ${name}`)
      .raw()
      .all())
      lines.push(`INSERT INTO ${name} VALUES (${row.join(', ')});`);
  }
  return `${lines.join('\n')}\nPRAGMA user_version = ${db.pragma('user_version', { simple: true })};\n`;
}

/** Keeps the state of this build's format, unless a release has already. */
export async function keepState(repo) {
  const [format, sql] = withDatabase(repo, (db) => [db.pragma('user_version', { simple: true }), dump(db)]);
  if (existsSync(fixture(format, 'sql'))) return;
  const portable = (text) => places(repo).reduce((result, [name, path]) => result.replaceAll(path, name), text);
  const names = (...args) => repo.git(...args).split('\n');
  const history = readdirSync(join(repo.env.HOME, '.claude'), { recursive: true }).map(
    (path) => `../home/.claude/${String(path)}`,
  );
  const written = [
    ...names('ls-files', '--modified', '--others', '--exclude=.oguard/state'),
    ...readdirSync(join(repo.dir, '.oguard/state'), { withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.name.startsWith('state.db'))
      .map(({ name }) => `.oguard/state/${name}`),
    '.git/info/exclude',
    '.git/hooks/pre-commit',
    ...history.filter((path) => statSync(join(repo.dir, path)).isFile()),
  ];
  const kept = {
    committed: Object.fromEntries(names('ls-files').map((path) => [path, `${repo.git('show', `HEAD:${path}`)}\n`])),
    written: Object.fromEntries(written.map((path) => [path, repo.read(path)])),
    answers: {},
  };
  for (const path of Object.keys(kept.committed)) if (!(path in kept.written)) kept.committed[path] = repo.read(path);
  for (const line of READINGS) kept.answers[line] = await repo.run(...line.split(' '));
  writeFileSync(fixture(format, 'sql'), portable(sql));
  writeFileSync(fixture(format, 'json'), `${portable(JSON.stringify(kept, null, 2))}\n`);
}

export async function restoreState(format, empty = new SteadyRepo()) {
  const repo = repoWithHome({}, empty);
  const local = (extension) =>
    places(repo).reduce((text, [name, path]) => text.replaceAll(name, path), readFileSync(fixture(format, extension), 'utf8'));
  const { committed, written, answers } = JSON.parse(local('json'));
  await commitFirst(repo.write(committed));
  repo.write(written);
  chmodSync(join(repo.dir, '.git/hooks/pre-commit'), 0o755);
  withDatabase(repo, (db) => db.exec(local('sql')));
  return { repo, answers };
}
