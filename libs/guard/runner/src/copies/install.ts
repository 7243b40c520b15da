import { join, posix } from 'node:path';
import { managerOf } from '@oguard/javascript';
import { runShell, scriptEnvironment, type ProcessResult } from '@oguard/os';
import { isInside } from '@oguard/util';

const INSTALL_TIMEOUT_MS = 300_000;

/** Even with `--offline`, pnpm would fetch the version that the manifest names, and ask the registry about the lockfile. */
const PNPM_SETTINGS = [
  'manage-package-manager-versions=false',
  'pm-on-fail=ignore',
  'trust-lockfile=true',
  'update-notifier=false',
];

const MODERN_YARN = 'YARN_ENABLE_NETWORK=0 yarn install --immutable --mode=skip-build';

/** Installs that use only what this machine has downloaded before. */
const OFFLINE_INSTALLS: [lockfile: string, line: string][] = [
  [
    'pnpm-lock.yaml',
    `pnpm install --offline --frozen-lockfile --ignore-scripts ${PNPM_SETTINGS.map((each) => `--config.${each}`).join(' ')}`,
  ],
  ['yarn.lock', 'yarn install --offline --frozen-lockfile --ignore-scripts'],
  ['package-lock.json', 'npm ci --offline --ignore-scripts --no-audit --no-fund --no-update-notifier'],
];

/** In each outermost folder with a lockfile. It gives the first run that fails, or the last; nothing if there is no lockfile. */
export async function installOffline(dir: string, paths: string[]): Promise<ProcessResult | undefined> {
  const lines = new Map<string, string>();
  for (const [lockfile, line] of OFFLINE_INSTALLS.toReversed())
    for (const path of paths) if (posix.basename(path) === lockfile) lines.set(posix.dirname(path), line);
  let run: ProcessResult | undefined;
  for (const [folder, line] of lines) {
    if ([...lines.keys()].some((other) => other !== folder && isInside(folder, other))) continue;
    const cwd = join(dir, folder);
    const env = scriptEnvironment(cwd, { NODE_ENV: 'development', COREPACK_ENABLE_NETWORK: '0' });
    run = await runShell(managerOf(dir, folder).isModernYarn ? MODERN_YARN : line, { cwd, env, timeoutMs: INSTALL_TIMEOUT_MS });
    if (run.exitCode !== 0) break;
  }
  return run;
}
