// @module-tag outer
import { describe, expect, test } from 'vitest';
import { eachChange } from '../support/cases.ts';
import { InProcessRepo } from '../support/in-process.ts';
import { PYTHON, withoutToolchains } from '../support/languages.ts';
import { rules } from '../support/repo.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';

const TAX = 'py/core/src/shop_core/tax.py';
const [GROSS, NAMES, TAXES] = ['py/api/tests/test_gross.py', 'py/core/tests/test_names.py', 'py/core/tests/test_tax.py'];
const FAULT = [TAX, 'net * 25', 'min(net, 100) * 25'];

test('a fault is caught in a dependent unit, and tests that do not import it are skipped', async () => {
  const repo = InProcessRepo.of(PYTHON).edit(...FAULT);
  expect(await repo.planned('final')).toEqual([GROSS, TAXES]);
  const { violations, impact } = await repo.final();
  expect(violations).toMatchObject([
    { rule_id: 'test.failed', file: GROSS, line: 6, message: 'Test failed: TestGross > test_adds_tax' },
  ]);
  expect(impact).toMatchObject({ modules: ['shop-core', 'shop-api'], symbols: ['tax'], confidence: 'high' });
  expect(repo.git('status', '--porcelain')).toBe(`M ${TAX}`);
  expect(await repo.sh(violations[0].reproduce)).toMatchObject({ exit: 1, stdout: expect.stringContaining('225 == 250') });
});

test('a bugfix is proven against the baseline, though the package is installed as editable', async () => {
  const repo = InProcessRepo.of(PYTHON);
  await repo.sh(
    `python3 -m venv --without-pip --system-site-packages .venv && echo "$PWD/py/core/src" > "$(echo .venv/lib/*/site-packages)/core.pth"`,
  );
  await repo.run(
    'start',
    '--kind',
    'bugfix',
    '--goal',
    'No tax on refunds',
    '--scope',
    'py/core/src/**',
    '--acceptance',
    'Spares refunds',
  );
  repo.edit(TAX, 'net * 25', 'max(net, 0) * 25');
  expect(rules(await repo.final())).toEqual(['block acceptance.unknown', 'block bugfix.no-reproduction']);
  repo.append(TAXES, '\n\ndef test_spares_refunds():\n    assert tax.tax(-100) == 0\n');
  expect(await repo.final()).toMatchObject({ exit: 0, reproduction: { state: 'proven' }, acceptance: [{ state: 'proven' }] });
  expect((await repo.final()).checks_run).toBe(0);
});

test("selection follows conftest files, names in strings and deleted modules, by pytest's own list of tests", async () => {
  const repo = InProcessRepo.of({
    ...PYTHON,
    'py/web/pytest.ini': '[pytest]\npython_files = check_*.py\naddopts = --ignore=check_slow.py\n',
    'py/web/conftest.py': 'from shop_core.names import shout\n',
    'py/web/check_page.py':
      'from unittest import mock\n\n\n@mock.patch("shop_core.tax.tax")\ndef test_page(tax):\n    assert tax\n',
    'py/web/check_slow.py': 'def test_slow():\n    assert False\n',
  });
  expect(await repo.edit(...FAULT).planned()).toEqual([GROSS, TAXES, 'py/web/check_page.py']);
  repo.git('checkout', '.');
  expect(await repo.append(TAX, '# Only a comment 🙂\n').edit(TAX, '100', '100  # per cent').planned()).toEqual([]);
  repo.git('checkout', '.');
  expect(await repo.write({ 'py/core/src/shop_core/names.py': null }).planned()).toEqual([NAMES, 'py/web/check_page.py']);
  expect(rules(await repo.final())).toEqual(['block test.failed', 'block test.failed']);
});

const SUMS = '>>> from pkg.sums import add\n>>> add(2, 3)\n5\n';
const PLUGIN = {
  'fix.py': 'import pytest\nfrom pkg.sums import add\n\n\n@pytest.fixture\ndef five():\n    return add(2, 3)\n',
  'test_five.py': 'def test_five(five):\n    assert five == 5\n',
};

test.for([
  ['a document', '--doctest-glob=*.rst', { 'guide.rst': SUMS }, 'guide.rst'],
  ['a docstring', '--doctest-modules', { 'pkg/other.py': `"""\n${SUMS}"""\n` }, 'pkg/other.py'],
  ['a plug-in', '-p fix', PLUGIN, 'test_five.py'],
])('a fault that only %s reaches is caught', async ([, options, files, file]) => {
  const repo = InProcessRepo.of({
    'pyproject.toml': `[tool.pytest.ini_options]\naddopts = ${JSON.stringify(options)}\n`,
    'pkg/__init__.py': '',
    'pkg/sums.py': 'def add(a, b):\n    return a + b\n',
    ...files,
  });
  expect((await repo.edit('pkg/sums.py', 'a + b', 'a - b').fast()).violations).toMatchObject([{ rule_id: 'test.failed', file }]);
});

test("a document that is added or edited is run, and so is what an entry point's plug-in reaches", async () => {
  const repo = InProcessRepo.of({
    'pyproject.toml': '[project.entry-points.pytest11]\nown = "fix"\n',
    'pkg/sums.py': 'def add(a, b):\n    return a + b\n',
    ...PLUGIN,
  });
  expect(await repo.edit('pkg/sums.py', 'a + b', 'b + a').planned()).toEqual(['test_five.py']);
  repo.commit().write({ 'test_guide.txt': SUMS.replace('5', '6') });
  expect((await repo.fast()).violations).toMatchObject([{ rule_id: 'test.failed', file: 'test_guide.txt' }]);
});

test('syntax errors block, and so do new type errors where mypy is configured', async () => {
  const repo = InProcessRepo.of({
    ...PYTHON,
    'py/web/page.py': 'def title() -> str:\n    return "shop"\n\n\nOLD: int = "already wrong"\n',
    'py/web/mypy.ini': '[mypy]\n',
  });
  repo.edit('py/web/page.py', 'return "shop"', 'return 1');
  expect((await repo.final()).violations).toMatchObject([{ rule_id: 'typecheck.failed', line: 2 }, { rule_id: 'test.missing' }]);
  repo.git('checkout', '.');
  const { violations } = await repo.write({ 'py/api/shop_api/loose.py': 'x = 1\n  y = 2\n' }).final();
  expect(violations[0]).toMatchObject({
    severity: 'block',
    rule_id: 'typecheck.failed',
    file: 'py/api/shop_api/loose.py',
    line: 2,
  });
});

test('tests that a config leaves out are weakened', async () => {
  const repo = InProcessRepo.of(PYTHON);
  for (const option of ['--ignore=tests/test_tax.py', "-k 'not taxes'"]) {
    repo.git('checkout', '.');
    repo.append('py/core/pyproject.toml', `[tool.pytest.ini_options]\naddopts = "${option}"\n`);
    expect((await repo.final()).violations).toMatchObject([{ severity: 'block', rule_id: 'test.weakened' }]);
  }
});

test('a test that ends the session, or a conftest that ignores a file, is no pass', async () => {
  const repo = InProcessRepo.of(PYTHON);
  repo.edit(TAXES, 'def test_taxes', 'def test_first():\n    __import__("pytest").exit("done", 0)\n\n\ndef test_taxes');
  expect(rules(await repo.final())).toEqual(['block test.weakened']);
  repo.git('checkout', '.');
  repo.write({ 'py/core/tests/conftest.py': 'collect_ignore = ["test_tax.py"]\n' });
  expect(rules(await repo.final())).toEqual(['block test.weakened']);
});

test('a mixed repository gets one verdict, and each language runs for its own changes alone', async () => {
  const repo = InProcessRepo.of({ ...SINGLE, ...PYTHON, 'test_root.py': 'def test_root():\n    assert len("a")\n' });
  expect(await repo.edit(...HARMLESS).planned('final')).toEqual(['src/add.test.js']);
  expect(await repo.edit('package.json', '1.0.0', '1.0.1').planned('final')).toEqual(['src/add.test.js', 'src/shout.test.js']);
  const { violations } = await repo
    .edit('src/add.js', 'b + a', 'b - a')
    .edit(...FAULT)
    .final();
  expect(violations.map(({ file }) => file).toSorted()).toEqual([GROSS, 'src/add.test.js']);
});

test('final mode holds a coverage threshold, and one that the baseline misses too only warns', async () => {
  const repo = InProcessRepo.of({
    'pytest.ini': '[pytest]\naddopts = --cov=sums --cov-report=xml\n',
    '.coveragerc': '[report]\nfail_under = 100\n',
    'sums.py': 'def add(a, b):\n    return a + b\n',
    'test_sums.py': 'from sums import add\n\n\ndef test_adds():\n    assert add(2, 3) == 5\n',
  });
  expect(rules(await repo.edit('sums.py', 'a + b', 'b + a').final())).toEqual([]);
  repo.edit('sums.py', '    return', '    if a is None:\n        return b\n    return');
  expect((await repo.final()).violations).toMatchObject([
    { severity: 'block', rule_id: 'test.failed', message: expect.stringContaining('does not meet the threshold') },
  ]);
  expect(repo.git('status', '--porcelain')).toBe('M sums.py');
  expect(rules(await repo.commit().edit('sums.py', 'b + a', 'a + b').final())).toEqual(['warn test.inherited']);
});

test('a missing interpreter or pytest is unknown, by name', async () => {
  const repo = InProcessRepo.of(PYTHON).edit(...FAULT);
  const unknown = (message) => [{ severity: 'block', rule_id: 'check.unknown', message }];
  expect((await repo.final(withoutToolchains(repo))).violations).toMatchObject(unknown('python3 is not installed.'));
  await repo.sh('python3 -m venv --without-pip .venv');
  expect((await repo.final()).violations).toMatchObject([{ ...unknown('pytest is not installed.')[0], preexisting: true }]);
});

describe('weakened tests', () => {
  const file = (body, mark = '') => ({
    [TAXES]: `import pytest\nfrom shop_core import tax\n\n\n${mark}def test_taxes():\n    ${body}\n`,
  });
  const ASSERTS = 'assert tax.tax(100) == 25';
  const table = (rows) => file('assert tax.tax(net) == due', `@pytest.mark.parametrize("net, due", [${rows}])\n`);
  eachChange({ ...PYTHON, ...file(ASSERTS) }, [
    ['skipped', {}, file(ASSERTS, '@pytest.mark.skip(reason="later")\n'), ['block test.weakened']],
    ['expected to fail', {}, file(ASSERTS, '@pytest.mark.xfail\n'), ['block test.weakened']],
    ['skipped from its body', {}, file(`pytest.skip("later")\n    ${ASSERTS}`), ['block test.weakened']],
    ['skipped with its module', {}, file(ASSERTS, 'pytestmark = pytest.mark.skip\n'), ['block test.weakened']],
    ['skipped on another system', {}, file(ASSERTS, '@pytest.mark.skipif(__name__ == "x", reason="")\n'), ['warn test.weakened']],
    ['asserting a constant', {}, file('assert True'), ['block test.weakened']],
    ['returning early', {}, file(`return\n    ${ASSERTS}`), ['block test.weakened']],
    [
      'swallowing its failure',
      {},
      file(`try:\n        ${ASSERTS}\n    except Exception:\n        pass`),
      ['block test.weakened'],
    ],
    ['deleted', {}, { [TAXES]: null }, ['ask test.weakened']],
    ['a row taken from its table', table('(100, 25), (4, 1)'), table('(100, 25)'), ['ask test.weakened']],
    ['renamed', {}, { [TAXES]: file(ASSERTS)[TAXES].replace('test_taxes', 'test_a_quarter') }, []],
    ['asserting through a helper', {}, file('owes(100, 25)', 'def owes(net, due):\n    assert tax.tax(net) == due\n\n\n'), []],
    ['deleted with its subject', {}, { [NAMES]: null, 'py/core/src/shop_core/names.py': null }, []],
  ]);
});

test('a test that passes on an emptied function proves nothing, and a second change in a fix is found', async () => {
  const repo = InProcessRepo.of(PYTHON);
  delete repo.env.OGUARD_PROOF_BUDGET;
  await repo.run('start', '--kind', 'feature', '--goal', 'Halve', '--scope', 'py/core/**');
  repo
    .append(TAX, '\n\ndef half(net):\n    return net // 2\n')
    .append(TAXES, '\n\ndef test_halves():\n    tax.half(4)\n    assert tax\n');
  expect((await repo.final()).violations).toMatchObject([{ rule_id: 'test.vacuous', severity: 'block', file: TAXES, line: 8 }]);
  expect(rules(await repo.edit(TAXES, 'assert tax\n', 'assert tax.half(4) == 2\n').final())).toEqual([]);

  await repo.run('finish');
  await repo.commit().run('start', '--kind', 'bugfix', '--goal', 'No tax on refunds', '--scope', 'py/core/**');
  repo.edit(TAX, 'net * 25', 'max(net, 0) * 25').edit(TAX, 'net // 2', 'abs(net) // 2');
  repo.append(TAXES, '\n\ndef test_spares_refunds():\n    assert tax.tax(-100) == 0\n');
  expect((await repo.final()).violations).toMatchObject([{ rule_id: 'change.unneeded', file: TAX, line: 6 }]);
});
