import type { Tooling } from '@oguard/common';
import { pythonAdapter } from './adapter.ts';
import { compile, mypy, pyright } from './compilers.ts';
import { pytest, pytestCoverage } from './pytest.ts';

export const pythonTooling: Tooling = {
  adapter: pythonAdapter,
  providers: { pytest, 'pytest-cov': pytestCoverage, compile, mypy, pyright },
};
