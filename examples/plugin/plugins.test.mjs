import assert from 'node:assert/strict';
import test from 'node:test';
import { testAdapter, testRules } from 'oguard/sdk';

void test('a new query that is built from strings is found, and an old or a bound one is not', async () => {
  const old = "db.query('SELECT ' + column);\n";
  const findings = await testRules(new URL('no-raw-sql.mjs', import.meta.url), {
    before: { 'src/users.ts': old },
    after: { 'src/users.ts': `${old}db.query('SELECT $1', [id]);\ndb.query(\`SELECT \${id}\`);\n` },
  });
  assert.deepEqual(
    findings.map(({ rule, line }) => [rule, line]),
    [['no-raw-sql', 3]],
  );
});

void test('each script is one test', async () => {
  const [unit] = await testAdapter(new URL('shell-tests.mjs', import.meta.url), {
    'greet/unit.txt': '',
    'greet/good.test.sh': 'true',
    'greet/bad.test.sh': 'false',
  });
  assert.deepEqual(
    unit.reports[0].report.files.map(({ tests }) => tests[0].status),
    ['passed', 'failed'],
  );
});
