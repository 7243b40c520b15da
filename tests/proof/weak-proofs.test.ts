import { expect, test } from 'vitest';
import { InProcessRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';

const MANIFEST = { type: 'module', scripts: { test: 'node --test' } };
const [CODE, TESTS] = ['src/price.js', 'src/price.test.js'];
const NET = 'export function net(price) {\n  return price / 2;\n}\n';
const LABEL = "\nexport function label(price) {\n  return 'EUR ' + price;\n}\n";

const testsOf = (names, bodies) =>
  `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { ${names} } from './price.js';\n${Object.entries<string>(
    bodies,
  )
    .map(([title, body]) => `test('${title}', async () => {\n  ${body};\n});\n`)
    .join('')}`;

const statesOf = ({ acceptance }) => acceptance.map(({ state }) => state);

test('a criterion is proven only by a test that can fail', async () => {
  const repo = InProcessRepo.of({ 'package.json': MANIFEST, [CODE]: NET });
  const criteria = ['Labels a price', 'Prices are still halved'].flatMap((statement) => ['--acceptance', statement]);
  await repo.run('start', '--kind', 'feature', '--goal', 'Label prices', '--scope', 'src/**', ...criteria);
  const withTest = (body) => {
    const tests = { 'labels a price': body, 'prices are still halved': 'assert.equal(net(4), 2)' };
    return repo.write({ [CODE]: NET + LABEL, [TESTS]: testsOf('label, net', tests) }).final();
  };

  const blind = await withTest('const price = 5;\n  label(price);\n  assert.equal(price + 1, 6)');
  expect([statesOf(blind), blind.violations]).toMatchObject([
    ['unknown', 'proven'],
    [
      {
        rule_id: 'test.vacuous',
        severity: 'block',
        file: TESTS,
        line: 4,
        evidence: expect.stringContaining(`label at ${CODE}:5`),
      },
    ],
  ]);

  const faint = await withTest("assert.equal(typeof label(5), 'string')");
  expect([rules(faint), statesOf(faint)]).toEqual([['warn test.vacuous'], ['proven', 'proven']]);
  expect(faint.violations[0].evidence).toContain("changing `'EUR ' + price` to `'broken'`");

  const sleeps = 'let text;\n  setTimeout(() => (text = label(5)), 1);\n  await new Promise((done) => setTimeout(done, 50));';
  expect((await withTest(`${sleeps}\n  assert.equal(text, 'EUR 5')`)).violations).toMatchObject([
    { severity: 'warn', message: 'The test "labels a price" passes only with its new sleep.' },
  ]);

  expect(await withTest("assert.equal(label(5), 'EUR 5')")).toMatchObject({ status: 'pass' });
  await repo.run('prove', 'ac-2', '--test', `${TESTS}::labels a price`);
  repo.edit(TESTS, 'prices are still halved', 'halves');
  expect((await repo.final()).violations).toMatchObject([
    { rule_id: 'acceptance.unknown', evidence: expect.stringContaining('has 1 assertion and proves ac-1 already') },
  ]);
});

test('a second change in a bugfix is found by undoing it, and tidying is left alone', async () => {
  const rest = '\nexport function twice(price) {\n  var result = price * 2;\n  return result;\n}\n';
  const tests = { labels: 'assert.ok(label(twice(5)))' };
  const repo = InProcessRepo.of({
    'package.json': MANIFEST,
    [CODE]: NET + LABEL + rest,
    [TESTS]: testsOf('label, net, twice', tests),
  });
  delete repo.env.OGUARD_PROOF_BUDGET;
  await repo.run('start', '--kind', 'bugfix', '--goal', 'Round net prices', '--scope', 'src/**');
  repo
    .edit(CODE, 'price / 2', 'Math.round(price / 2)')
    .edit(CODE, 'EUR', 'USD')
    .edit(CODE, 'var result = price * 2', 'const result = price + price');
  repo.write({ [TESTS]: testsOf('label, net, twice', { ...tests, rounds: 'assert.equal(net(3), 2)' }) });

  const verdict = await repo.final();
  expect(verdict.violations).toMatchObject([
    {
      rule_id: 'change.unneeded',
      severity: 'warn',
      file: CODE,
      line: 6,
      basis: 'fact',
      evidence: expect.stringContaining("label(0) gave 'EUR 0', and now gives 'USD 0'."),
      next_action: expect.stringContaining('beside "labels"'),
    },
  ]);
  expect([verdict.complete, (await repo.final()).checks_run]).toEqual([true, 0]);
});
