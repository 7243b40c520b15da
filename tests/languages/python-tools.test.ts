// @module-tag outer
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pythonTools } from '../../tools/checkers.mjs';
import { InProcessRepo } from '../support/in-process.ts';

const LONG = Boolean(process.env.OGUARD_TEST_LONG);

function withTools(files, ...programs) {
  const repo = InProcessRepo.of({ '.gitignore': '.venv\n', ...files });
  const bin = join(repo.outside, 'bin');
  mkdirSync(bin);
  for (const program of programs) symlinkSync(join(pythonTools(), program), join(bin, program));
  repo.env.PATH = `${bin}:${repo.env.PATH}`;
  return repo;
}

const found = ({ violations }) =>
  violations
    .filter(({ rule_id }) => rule_id !== 'test.missing')
    .map(({ severity, rule_id, file, line }) => `${severity} ${rule_id} ${file}:${line}`)
    .toSorted();

const LINTED = {
  'pyproject.toml': `[tool.ruff]\nfix = true\nextend-exclude = ["made"]\n
[tool.ruff.lint]\nselect = ["F"]\nper-file-ignores = { "lax.py" = ["F821"] }\n`,
  Makefile: 'check:\n\truff format --check shop.py\n',
  'shop.py': 'def old():\n    return missing\n',
  'lax.py': '',
  'made/client.py': '',
  'cli/ruff.toml': '[lint]\nselect = ["T20"]\n',
  'cli/main.py': '',
};

test('ruff blames what is new under each config, and writes nothing', async () => {
  const repo = withTools(LINTED, 'ruff').write({
    'shop.py': 'import os\n\n\ndef new():\n    return missing\n\n\ndef old():\n    return missing\n\n\nRATE=1\n',
    'lax.py': 'missing\n',
    'made/client.py': 'missing\n',
    'cli/main.py': 'print(missing)\n',
  });
  const before = repo.git('diff');
  const verdict = await repo.final();
  expect(found(verdict)).toEqual([
    'block lint.failed cli/main.py:1',
    'block lint.failed shop.py:12',
    'block lint.failed shop.py:5',
    'warn lint.failed shop.py:1',
  ]);
  expect((await repo.sh(verdict.violations[0].reproduce)).exit).toBe(1);
  expect([repo.git('diff'), repo.has('.ruff_cache')]).toEqual([before, false]);
});

test.runIf(LONG)('a package script that runs ruff through uv neither syncs nor fixes', async () => {
  const repo = withTools({ ...LINTED, 'package.json': { scripts: { lint: 'uv run ruff check shop.py' } } }, 'ruff', 'uv');
  repo.append('shop.py', '\n\nRATE = rate\n').write({ 'cli/main.py': 'print(1)\n' });
  expect(found(await repo.fast())).toEqual(['block lint.failed shop.py:5']);
  expect(repo.has('.venv')).toBe(false);
});

test.runIf(LONG)("uv syncs nothing of the user's, and gives the baseline's copy an environment of its own", async () => {
  const repo = withTools(
    {
      'package.json': { scripts: { test: 'uv run python verify.py' } },
      'pyproject.toml': '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.8"\n',
      // Only a sync writes the lockfile, so this passes on the baseline alone.
      'verify.py': 'import os\nassert os.path.exists("uv.lock")\n',
    },
    'uv',
  );
  repo.env.XDG_CACHE_HOME = join(repo.outside, 'cache');
  const { violations } = await repo.append('verify.py', 'RATE = 1\n').fast();
  expect(violations).toContainEqual(expect.objectContaining({ severity: 'block', rule_id: 'test.failed' }));
  expect(repo.has('uv.lock')).toBe(false);
});

test.runIf(LONG)('a missing ruff, and a config that it refuses, are unknown with their cause', async () => {
  const messages = async (repo) =>
    (await repo.append('shop.py', '\n\nRATE = 1\n').final()).violations.map(({ message }) => message).join();
  const bare = withTools(LINTED);
  await bare.sh('printf "#!/bin/sh\\nexit 127\\n" > ../bin/ruff && chmod +x ../bin/ruff');
  expect(await messages(bare)).toContain('ruff is not installed');
  expect(await messages(withTools({ ...LINTED, 'ruff.toml': 'no-such-key = 1\n' }, 'ruff'))).toContain(
    'ruff could not check the code',
  );
});

const USES_RATES = {
  'py/shop/shop.py': 'import rates\n\nRATE = rates.USUAL\n',
  'py/shop/test_shop.py': 'from shop import RATE\n\n\ndef test_rate():\n    assert RATE == 25\n',
};

test.for([
  {
    tool: 'poetry',
    files: { 'py/shop/pyproject.toml': '[project]\nname = "My_Shop"\nversion = "1"\nrequires-python = ">=3.8"\n[tool.poetry]\n' },
    env: { POETRY_VIRTUALENVS_OPTIONS_NO_PIP: 'true' },
    make: 'poetry -q env use "$python" && environment=$(echo "$XDG_CACHE_HOME"/pypoetry/virtualenvs/*-py*)',
  },
  {
    tool: 'uv',
    files: {
      'pyproject.toml': '[tool.uv.workspace]\nmembers = ["py/*"]\n',
      'py/shop/pyproject.toml': '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.8"\n',
    },
    env: { UV_PROJECT_ENVIRONMENT: '../shared env', UV_OFFLINE: '1' },
    make: 'uv run -q --no-sync --python "$python" true && environment="../../../shared env"',
  },
])('tests run in the environment that $tool made outside the repository', async ({ tool, files, env, make }) => {
  const repo = withTools({ ...USES_RATES, ...files }, tool);
  Object.assign(repo.env, env, { XDG_CACHE_HOME: join(repo.outside, 'cache'), XDG_CONFIG_HOME: join(repo.outside, 'config') });
  for (const name of ['VIRTUAL_ENV', 'CONDA_PREFIX']) delete repo.env[name];
  const made = await repo.sh(
    `python=$(python3 -c 'import sys; print(sys.executable)') && ${make} && cd "$environment"/lib/python3*/site-packages &&
    echo 'USUAL = 25' > rates.py && "$python" -c 'import sys; print(*sys.path, sep="\\n")' > outer.pth`,
    { cwd: 'py/shop' },
  );
  expect(made).toMatchObject({ exit: 0 });
  const verdict = await repo.edit('py/shop/shop.py', 'USUAL', 'USUAL + 0').fast();
  expect(verdict).toMatchObject({ status: 'pass', complete: true });
  expect(verdict.checks.map(({ id }) => id)).toContain('test:py/shop/test_shop.py');
  expect(repo.git('status', '--short').trim()).toBe('M py/shop/shop.py');
});
