// node tools/nodes.mjs MAJOR: gets that Node from conda-forge, once, for the tests and the matrix.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The path of its program. */
export function nodeOf(major) {
  if (process.versions.node.startsWith(`${major}.`)) return process.execPath;
  const prefix = join(tmpdir(), 'oguard-tools', `node-${major}`);
  const node = join(prefix, 'bin/node');
  const create = ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `nodejs=${major}`];
  if (!existsSync(node) && spawnSync('micromamba', create, { stdio: 'inherit' }).status !== 0)
    throw new Error(`micromamba could not install Node ${major} in ${prefix}.`);
  return node;
}

if (process.argv[1] === import.meta.filename) nodeOf(process.argv[2]);
