import type { Tooling } from '@oguard/common';
import { pythonAdapter } from './adapter.ts';
import { compile, mypy, pyright } from './compilers.ts';
import { pytest, pytestCoverage } from './pytest.ts';
import { ruff } from './ruff/provider.ts';
import { tryMypy, tryPyright, tryPytest, tryPython } from './trials.ts';

export const pythonTooling: Tooling = {
  adapter: pythonAdapter,
  providers: {
    pytest: { ...pytest, trial: tryPytest },
    'pytest-cov': { ...pytestCoverage, trial: tryPytest },
    compile: { ...compile, trial: tryPython },
    mypy: { ...mypy, trial: tryMypy },
    pyright: { ...pyright, trial: tryPyright },
    ruff,
    'ruff-format': ruff,
  },
};
