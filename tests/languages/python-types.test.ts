// @module-tag outer
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InProcessRepo } from '../support/in-process.ts';
import { PYTHON } from '../support/languages.ts';
import { toolPath } from '../support/repo.ts';

const TAX = 'py/core/src/shop_core/tax.py';
const GROSS = 'py/api/shop_api/gross.py';
const WRONG_TEST = ['py/core/tests/test_tax.py', '\n\nRATE: int = "high"\n'];
const TYPED = {
  ...PYTHON,
  '.oguard/policy.yaml': 'version: 1\nchecks:\n  test: { command: "true" }\n',
  [TAX]: 'def tax(net: int) -> int:\n    return net * 25 // 100\n\n\nOLD: int = "already wrong"\n',
  [GROSS]: 'from shop_core.tax import tax\n\n\ndef gross(net: int) -> int:\n    return net + tax(net)\n',
  'py/web/pyproject.toml': null,
  'py/web/test_title.py': null,
};

async function typeErrors(repo) {
  const { violations } = await repo.final();
  return violations.filter(({ severity }) => severity === 'block').map(({ rule_id, file, line }) => `${rule_id} ${file}:${line}`);
}

async function withPyright(files) {
  const repo = InProcessRepo.of({ ...TYPED, ...files });
  repo.env.PATH = `${repo.env.PATH}:${join(repo.outside, 'bin')}`;
  await repo.sh(`mkdir ../bin && ln -s "${toolPath('newer:pyright')}/index.js" ../bin/pyright`);
  return repo;
}

test('a config of mypy above the unit has the tests that it names checked', async () => {
  const repo = InProcessRepo.of({ ...TYPED, 'mypy.ini': '[mypy]\nfiles = py/core/src,\n  py/core/tests\n' }).append(
    ...WRONG_TEST,
  );
  expect(await typeErrors(repo)).toEqual([`typecheck.failed ${WRONG_TEST[0]}:8`]);
});

test('a unit that the config of mypy leaves out is not type-checked', async () => {
  const repo = InProcessRepo.of({ ...TYPED, 'mypy.ini': '[mypy]\nfiles = py/core/src\n' }).append(GROSS, WRONG_TEST[1]);
  expect(await typeErrors(repo)).toEqual([]);
});

describe('Pyright', () => {
  test('blames a signature on the dependant that it breaks, and nothing on a harmless edit', async () => {
    const repo = await withPyright({ 'pyrightconfig.json': {} });
    expect(await typeErrors(repo.edit(TAX, 'net * 25', '25 * net'))).toEqual([]);
    expect(await typeErrors(repo.edit(TAX, 'net: int', 'net: int, rate: int'))).toEqual([
      `typecheck.failed ${GROSS}:5`,
      `typecheck.failed ${WRONG_TEST[0]}:5`,
    ]);
  });

  test("knows the types of the packages in the project's environment", async () => {
    const repo = await withPyright({ 'py/api/pyrightconfig.json': {}, [GROSS]: `import rates\n\nRATE: int = rates.usual()\n` });
    await repo.sh(
      `python3 -m venv --without-pip --system-site-packages .venv && cd .venv/lib/*/site-packages && mkdir rates &&
      printf 'def usual() -> int:\\n    return 25\\n' > rates/__init__.py && touch rates/py.typed`,
    );
    const { violations } = await repo.edit(GROSS, 'RATE: int', 'RATE: str').final();
    expect(violations).toMatchObject([{ rule_id: 'typecheck.failed', file: GROSS, line: 3 }]);
    expect(await repo.sh(violations[0].reproduce)).toMatchObject({ exit: 1, stdout: expect.stringContaining('gross.py:3:') });
  });

  test('checks the tests too, unless its config leaves them out', async () => {
    const repo = await withPyright({ 'py/core/pyrightconfig.json': {} });
    expect(await typeErrors(repo.append(...WRONG_TEST))).toEqual([`typecheck.failed ${WRONG_TEST[0]}:8`]);
    for (const config of [{ exclude: ['**/tests'] }, { include: ['py/*/src'] }]) {
      repo.git('checkout', '.');
      repo.write({ 'py/core/pyrightconfig.json': null, 'pyrightconfig.json': config }).commit();
      expect(await typeErrors(repo.append(...WRONG_TEST))).toEqual([]);
    }
  });

  test('with a config that it cannot read, or when it is not installed, is unknown', async () => {
    const repo = await withPyright({ 'py/core/pyrightconfig.json': '{ "strict": [' });
    const unknown = (message) => [{ rule_id: 'check.unknown', message: expect.stringContaining(message) }];
    expect((await repo.edit(TAX, 'net * 25', '25 * net').final()).violations).toMatchObject(unknown('could not check'));
    expect((await repo.write({ '../bin/pyright': null }).final()).violations).toMatchObject(unknown('pyright is not installed'));
  });
});
