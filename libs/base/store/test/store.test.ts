import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../src/database.ts';
import { Lock } from '../src/lock.ts';
import { Store } from '../src/store.ts';

function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'store-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

test('state carries its format, and a newer one is refused untouched', () => {
  const dir = scratch();
  const store = new Store(dir);
  store.sessions.save({ id: 'og_1', state: 'open' }, 'started');
  store.close();
  const db = openDatabase(join(dir, 'state.db'));
  expect(db.pragma('user_version', { simple: true })).toBe(2);
  db.pragma('user_version = 99');
  expect(() => new Store(dir)).toThrow('has format 99');
  expect(db.prepare('SELECT id FROM sessions').pluck().all()).toEqual(['og_1']);
});

test('a lock has one holder', () => {
  const dir = scratch();
  const lock = Lock.take(dir, 'a');
  expect([Lock.take(dir, 'a'), Lock.isHeld(dir, 'a'), Lock.isHeld(dir, 'b')]).toEqual([undefined, true, false]);
  lock.release();
  expect(Lock.isHeld(dir, 'a')).toBe(false);
});
