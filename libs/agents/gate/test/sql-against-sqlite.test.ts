import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeSql } from '../src/tools/sql.ts';
import { openDatabase } from '../../../base/store/src/database.ts';
import { cases } from '../../../../tests/support/random-input.ts';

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
