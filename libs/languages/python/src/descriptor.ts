import type { LanguageDescriptor } from '@oguard/common';
import { baseName, folderOf, isInside } from '@oguard/util';
import { scanPython } from './imports.ts';
import type { PythonSettings } from './interpreter.ts';
import { couldName, PythonModules } from './modules.ts';
import { pythonParts } from './parts.ts';
import { pythonEdits } from './plain-edits.ts';
import { adoptRuff } from './ruff/adopt.ts';
import { pythonShortcuts } from './shortcuts.ts';
import { pythonSyntax } from './syntax.ts';
import { TEST_FILE } from './test-names.ts';

export const python: LanguageDescriptor = {
  files: {
    lockfiles: ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock'],
    manifests: /\.toml$/,
    settings: /^(conftest\.py|(pyproject|\.?ruff)\.toml|(pytest|tox)\.ini|setup\.cfg)$/,
    buildFiles: [],
    buildScript: 'setup.py',
    productManifest: undefined,
  },
  syntax: pythonSyntax,
  shortcuts: pythonShortcuts,
  imports: {
    scan: scanPython,
    variables: [/\benviron\[['"](\w+)['"]\]/g, /\benviron\.get\(\s*['"](\w+)['"]/g],
    modules: { resolver: (files, ownerOf) => new PythonModules(files, ownerOf), couldName, partsOf: pythonParts },
  },
  tests: {
    named: TEST_FILE,
    first: 'a test_*.py file for pytest',
    // A module with doctests is run as a test, and is none.
    declaration: /^\s*(async )?def test/m,
    failingStatement: 'raise RuntimeError()',
    setupOf: (tests, paths) =>
      paths
        .filter((path) => baseName(path) === 'conftest.py')
        .map((file) => ({ files: [file], tests: tests.filter((test) => isInside(test, folderOf(file))) })),
    coverageProviderOf: ({ settings }) => ((settings as PythonSettings).hasThresholds ? 'pytest-cov' : undefined),
  },
  tools: {
    programs: /\b(pytest|tox|nox|mypy|pyright)\b/,
    linter: { program: /\bruff\b/, adopt: adoptRuff },
    shownToAdapter:
      /\.(pyi?|ini|cfg|txt|rst|md|ipynb)$|(^|\/)(pyproject|poetry|\.?pytest|\.?ruff)\.toml$|(^|\/)(uv|poetry)\.lock$|(^|\/)scripts\/[\w-]+(\.sh)?$|^\.github\/workflows\/|(^|\/)pyrightconfig\.json$|^(Pipfile|package\.json)$/,
    variables: [
      'PYTEST_ADDOPTS',
      'UV_PROJECT_ENVIRONMENT',
      ...['CACHE_DIR', 'CONFIG_DIR', 'VIRTUALENVS_CREATE', 'VIRTUALENVS_IN_PROJECT', 'VIRTUALENVS_PATH'].map(
        (name) => `POETRY_${name}`,
      ),
      'VIRTUAL_ENV',
      'CONDA_PREFIX',
      'CONDA_DEFAULT_ENV',
      'HOME',
      'XDG_CACHE_HOME',
      'XDG_CONFIG_HOME',
    ],
    load: async () => (await import('./python-tooling.ts')).pythonTooling,
  },
  edits: pythonEdits,
};
