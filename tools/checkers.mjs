// node tools/checkers.mjs: gets the frameworks' checkers and Python's tools, once, for the outer ring of tests.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { nodeOf } from './nodes.mjs';
import { installToolchain } from './toolchains.mjs';

/** A toolchain's folder of packages. On an older Node, npm would leave out some native ones. */
export const frameworks = (name) =>
  installToolchain(name, { ...process.env, PATH: dirname(nodeOf(26)) + delimiter + process.env.PATH });

/** The folder with the programs `ruff`, `uv` and `poetry`. It stays off the PATH, since it holds a Python too. */
export function pythonTools() {
  const prefix = join(tmpdir(), 'oguard-tools/python-tools');
  if (!existsSync(join(prefix, 'bin/poetry')))
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'ruff', 'uv', 'poetry'], {
      stdio: 'inherit',
    });
  return join(prefix, 'bin');
}

if (process.argv[1] === import.meta.filename) {
  frameworks('frameworks');
  pythonTools();
}
