import type { Launch } from '../install/launch.ts';

export const PLUGIN_MARK = '// Written by `oguard install opencode`.';

const FIXED = `function candidates() {
  return [launch.home];
}`;

// The same search as a shared command makes.
const SEARCH = `function* candidates({ directory }) {
  for (let folder = directory; folder !== dirname(folder); folder = dirname(folder)) yield join(folder, launch.home);
  const git = spawnSync('git', ['rev-parse', '--git-common-dir'], { cwd: directory, encoding: 'utf8' });
  if (git.status === 0) yield resolve(directory, git.stdout.trim(), '..', launch.home);
  for (const folder of process.env.PATH.split(delimiter))
    if (existsSync(join(folder, 'oguard'))) yield resolve(realpathSync(join(folder, 'oguard')), '../..');
}`;

const FIXED_IMPORTS = `import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';`;

const SEARCH_IMPORTS = `import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join, resolve } from 'node:path';`;

/** The plugin only finds the package, so that an upgrade needs no new install. */
export const pluginSource = (launch: Launch): string => `${PLUGIN_MARK} \`oguard uninstall opencode\` removes it.
${launch.scope === 'shared' ? SEARCH_IMPORTS : FIXED_IMPORTS}

// prettier-ignore
const launch = ${JSON.stringify(launch)};

${launch.scope === 'shared' ? SEARCH : FIXED}

export const ObjectiveGuard = async (context) => {
  try {
    // The user's plugin and the project's are given the same context, and only one may answer.
    const served = (globalThis[Symbol.for('oguard.served')] ??= new WeakSet());
    if (served.has(context)) return {};
    for (const home of candidates(${launch.scope === 'shared' ? 'context' : ''})) {
      const plugin = join(home, 'dist/opencode-plugin.cjs');
      if (!existsSync(plugin)) continue;
      const options = { hook: join(home, 'dist/hook.cjs'), args: launch.via ? ['--via', launch.via] : [] };
      const callbacks = await createRequire(plugin)(plugin).createPlugin(context, options);
      served.add(context);
      return callbacks;
    }
  } catch {
    // A fault of the guard's must not keep OpenCode from starting.
  }
  return {};
};
`;
