export { pythonAdapter } from './adapter.ts';
export { compile, mypy, pyright } from './compilers.ts';
export { python } from './dialect.ts';
export { scanPython } from './imports.ts';
export { PythonModules } from './modules.ts';
export { pytest, pytestCoverage } from './pytest.ts';
