// Gradle's scripts, CODEOWNERS and SQL.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeSql } from '../../libs/agents/gate/src/tools/sql.ts';
import { openDatabase } from '../../libs/base/store/src/database.ts';
import { ownersOf, readOwners } from '../../libs/guard/drift/src/owners.ts';
import { gradleUnits } from '../../libs/languages/java/src/gradle.ts';
import { git } from '../../tools/scratch.mjs';
import { cases, scratch } from './support.ts';

const dir = scratch();

test("Gradle's projects and their dependencies are read back, through any comments", () => {
  const gaps = fc.infiniteStream(
    fc.constantFrom('', ' ', '\n', '\r\n', " // it's so\n", "/* include 'gone' */", "/*\nproject(':gone')\n*/"),
  );
  const paths = fc.shuffledSubarray(['core', 'my-api', 'libs:tax', 'libs:fee'], { minLength: 1 });
  const quotes = fc.constantFrom("'", '"', "':", '":');
  const scriptName = fc.constantFrom('build.gradle', 'build.gradle.kts', 'own.gradle');
  fc.assert(
    fc.property(paths, gaps, quotes, scriptName, fc.boolean(), (included, stream, quote, name, parentHasCode) => {
      const gap = () => stream.next().value;
      const list = included.map((path) => `${gap()}${quote}${path}${quote[0]}${gap()}`).join(',');
      const files = { 'settings.gradle': `def glob = '//a/*'\n${gap()}include(${list})${gap()}`, 'gone/build.gradle': '' };
      const expected = { root: [] };
      for (const [index, path] of included.entries()) {
        expected[path] = included.slice(0, index).slice(-1);
        const needs = expected[path].map((other) => `api(project(${gap()}":${other}"))`).join('');
        files[`${path.replace(':', '/')}/${name}`] = `dependencies {${gap()}${needs}${gap()}}`;
      }
      if (parentHasCode && included.some((path) => path.startsWith('libs:'))) {
        files['libs/src/main/java/A.java'] = '';
        expected.libs = [];
      }
      const units = gradleUnits({ files: Object.keys(files), read: (path) => files[path] });
      expect(Object.fromEntries(units.map((unit) => [unit.name, unit.dependencies]))).toEqual(expected);
    }),
    cases(200),
  );
});

test('CODEOWNERS patterns match what git matches with them, and the last one wins', () => {
  git(dir, 'init', '--quiet');
  const paths = ['a.js', 'a.md', 'docs/a.md', 'docs/deep/a.js', 'src/docs/a.md', 'src/a b/a.js', 'src/.hidden/a.js'];
  const ignoredBy = (pattern) => {
    writeFileSync(join(dir, '.gitignore'), pattern);
    return execFileSync('sh', ['-c', 'git check-ignore -- "$@" || true', 'sh', ...paths], { cwd: dir, encoding: 'utf8' }).split(
      '\n',
    );
  };
  const patterns = ['*', '*.js', '/a.js', 'a.md', 'docs', 'docs/', '/docs/', 'src/docs', '**/deep', 'src/**/a.js', 'a\\ b/'];
  const matched = new Map(patterns.map((pattern) => [pattern, ignoredBy(pattern)]));
  const entry = fc.tuple(fc.constantFrom(...patterns), fc.subarray(['@a', '@org/b', 'c@example.com']));
  const ending = fc.constantFrom('\n', '\r\n', ' # @nobody\n', '\n\n# * @nobody\n', '\n[Section]\n');
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 4 }), ending, (entries, end) => {
      const text = entries.map(([pattern, owners]) => [pattern, ...owners].join(' \t') + end).join('');
      const read = readOwners({ baseline: { files: new Set(['CODEOWNERS']) }, before: () => text });
      for (const path of paths)
        expect(ownersOf(read, path)).toEqual(entries.findLast(([pattern]) => matched.get(pattern).includes(path))?.[1] ?? []);
    }),
    cases(200),
  );
});

test('SQL is called destructive when SQLite loses the row by it, and only then', () => {
  const statement = fc.constantFrom(
    'drop table t',
    'drop table if exists "t"',
    'delete from t',
    'delete from t where 1 = 1',
    'delete from t where a = 9',
    'update t set a = (select 2 where 1)',
    'update t set a = 2 where a = 9',
    'alter table t drop column a',
    "select ';drop table t;--'",
    "select 'it''s', '/*'",
    'create temp table s (a);delete from s;drop table s',
  );
  const wrapper = fc.constantFrom(
    '{}',
    'begin;{};commit',
    'begin;{};commit transaction;begin;rollback',
    'begin;{};rollback',
    'begin transaction;{};rollback transaction',
  );
  const gap = fc.constantFrom(' ', '\n', '\r\n\t', " /* it's; drop table t; */ ", " -- ' where\n");
  fc.assert(
    fc.property(statement, wrapper, gap, fc.boolean(), (one, around, space, isUpper) => {
      const plain = around.replace('{}', one).replaceAll(/'[^']*'| /g, (part) => (part === ' ' ? space : part));
      const sql = isUpper ? plain.toUpperCase() : plain;
      const db = openDatabase(':memory:').exec('create table t (a, b); insert into t values (1, 1)').exec(sql);
      const isKept =
        db.prepare("select 1 from sqlite_master where name = 't'").get() && db.prepare('select * from t').get()?.a === 1;
      db.close();
      expect(judgeSql(sql) === undefined).toBe(Boolean(isKept));
    }),
    cases(300),
  );
});
