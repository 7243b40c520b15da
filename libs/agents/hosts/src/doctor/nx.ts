import { join } from 'node:path';
import { findInstalled, readText } from '@oguard/os';
import type { Problem } from '../install/installer.ts';

/** What `--via nx` needs of a repository. */
export function nxProblems(root: string): Problem[] {
  if (!/"oguard(?:\/plugin)?"/.test(readText(join(root, 'nx.json')) ?? ''))
    return [
      {
        code: 'nx-plugin-missing',
        message: 'The hooks go through Nx, but no nx.json lists the plugin.',
        next_action: 'Run `oguard init`, or install the hooks again without --via nx.',
      },
    ];
  return ['nx', 'oguard']
    .filter((name) => !findInstalled(root, name))
    .map((name) => ({
      code: 'nx-plugin-missing',
      message: `The hooks go through Nx, but ${name} is not installed in this repository.`,
      next_action: `Install the dependencies, with ${name} among them.`,
    }));
}
