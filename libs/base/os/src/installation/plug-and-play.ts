import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { assetsDir } from './installation.ts';

/**
 * Installed by Yarn's Plug'n'Play, the guard has no `node_modules`. A hook starts it without Yarn, so this does what
 * Yarn would have done, for this process and for those that it starts.
 */
export function enterPlugAndPlay(): void {
  const root = /^(.*)[/\\]\.yarn[/\\]unplugged[/\\]/.exec(assetsDir())?.[1];
  if (root === undefined || process.versions.pnp) return;
  const [runtime, loader] = [join(root, '.pnp.cjs'), join(root, '.pnp.loader.mjs')];
  if (!existsSync(runtime)) return;
  (createRequire(runtime)(runtime) as { setup(): void }).setup();
  const flags = [`--require ${/\s/.test(runtime) ? JSON.stringify(runtime) : runtime}`];
  if (existsSync(loader)) flags.push(`--experimental-loader ${pathToFileURL(loader).href}`);
  process.env.NODE_OPTIONS = [...flags, process.env.NODE_OPTIONS ?? ''].join(' ').trim();
}
