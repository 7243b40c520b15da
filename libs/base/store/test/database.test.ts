import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { codeOf, openDatabase, writing } from '../src/database.ts';

// These hold the driver of whichever Node runs them. The matrix runs them under each.
function newPath() {
  const dir = mkdtempSync(join(tmpdir(), 'oguard-database-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return join(dir, 'a.db');
}

function codeThrownBy(work) {
  try {
    work();
  } catch (error) {
    return codeOf(error);
  }
  return undefined;
}

test('a lock has one code however it is met, and closing frees it while a statement lives', () => {
  const path = newPath();
  const [holder, other] = [openDatabase(path, 0), openDatabase(path, 0)];
  holder.exec('CREATE TABLE t (a)');
  const [kept, select] = [holder.prepare('SELECT a FROM t'), other.prepare('SELECT a FROM t')];
  holder.exec('BEGIN EXCLUSIVE');
  const ways = [
    () => other.exec('BEGIN IMMEDIATE'),
    () => select.get(),
    () => select.all(),
    () => [...select.iterate()],
    () => other.pragma('journal_mode = WAL'),
  ];
  expect(ways.map(codeThrownBy)).toEqual(ways.map(() => 'SQLITE_BUSY'));
  expect(kept.all()).toEqual([]);
  holder.close();
  expect(codeThrownBy(ways[0])).toBeUndefined();
});

test('a ruined file and a full one are named', () => {
  const path = newPath();
  writeFileSync(path, 'not a database, by any means');
  expect(codeThrownBy(() => openDatabase(path).pragma('user_version'))).toBe('SQLITE_NOTADB');

  const small = openDatabase(newPath()).exec('CREATE TABLE t (a); PRAGMA max_page_count = 3');
  const fill = () => writing(small, () => small.prepare('INSERT INTO t VALUES (?)').run('x'.repeat(100_000)));
  expect([codeThrownBy(fill), small.inTransaction]).toEqual(['SQLITE_FULL', false]);
});

test('keys that differ after a NUL stay apart, and a missing value is NULL', () => {
  const db = openDatabase(':memory:').exec('CREATE TABLE t (a PRIMARY KEY, b)');
  db.prepare('INSERT INTO t VALUES (?, ?)').run('a\0b', undefined);
  const find = db.prepare('SELECT b FROM t WHERE a = ?').pluck();
  expect(['a\0b', 'a\0c', 'a'].map((key) => find.get(key))).toEqual([null, undefined, undefined]);
});

test('a failure inside a nested transaction undoes only its own work', () => {
  const db = openDatabase(':memory:').exec('CREATE TABLE t (a UNIQUE)');
  const add = (...values) => writing(db, () => values.map((value) => db.prepare('INSERT INTO t VALUES (?)').run(value)));
  writing(db, () => {
    add(1);
    expect(() => add(2, 1)).toThrow('UNIQUE');
    add(3);
  });
  expect(() => add(4, 3)).toThrow('UNIQUE');
  expect(db.prepare('SELECT a FROM t ORDER BY a').pluck().all()).toEqual([1, 3]);
});
