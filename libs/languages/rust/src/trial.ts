import { notInstalled, trialOf, type Provider } from '@oguard/common';
import { pathWithin } from '@oguard/os';
import { CANNOT_RESOLVE, CHOOSE_A_TOOLCHAIN, FETCH_CRATES } from './cargo.ts';
import { CARGO_ENV, metadataOf, type CargoSettings } from './metadata.ts';

/** Has Cargo read the manifests and find each dependency on disk. It compiles nothing. */
export const tryCargo: Provider['trial'] = async ({ cwd, settings }, _tests, site) => {
  const version = await site.exec(['cargo', '--version'], { cwd, env: CARGO_ENV });
  if (version.exitCode === 127)
    return { outcome: 'missing', names: ['cargo'], nextAction: notInstalled('cargo').problem!.nextAction };
  const started = trialOf('Cargo', version);
  if (started.outcome === 'fails') return { ...started, nextAction: CHOOSE_A_TOOLCHAIN };

  const [metadata, asked] = await metadataOf(site, cwd);
  if (!metadata) return trialOf('Cargo', asked);
  const locked = (settings as CargoSettings).locked ? ['--locked'] : [];
  const run = await site.exec(['cargo', 'tree', '--offline', '--workspace', '--depth', '0', ...locked], {
    cwd: pathWithin(site.dir, metadata.workspace_root) ?? cwd,
    env: CARGO_ENV,
  });
  const trial = trialOf('Cargo', run);
  return trial.outcome === 'fails' && CANNOT_RESOLVE.test(run.stderr) ? { ...trial, nextAction: FETCH_CRATES } : trial;
};
