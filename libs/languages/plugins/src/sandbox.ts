// The command line that holds a plugin to its capabilities.
import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Capability } from '@oguard/model';
import { ancestors, assetsDir, canStartWith, hostSandbox, offlineWords, packageDir, sandboxWords } from '@oguard/os';
import { isInside, unique } from '@oguard/util';

const BUBBLEWRAP = 'bwrap --ro-bind / / --dev /dev --proc /proc --unshare-pid --unshare-ipc --die-with-parent'.split(' ');

export interface Cell {
  capabilities: Capability[];
  /** The plugin's own files. */
  code: string[];
  dir: string;
  home: string;
  scratch: string;
}

export function sandboxed({ capabilities, code, dir, home, scratch }: Cell, script: string[]): string[] {
  const may = (capability: Capability): boolean => capabilities.includes(capability);
  // It may be linked in from anywhere.
  const astGrep = dirname(createRequire(import.meta.filename).resolve('@ast-grep/napi'));
  const modules = [dirname(code[0]!), home, packageDir(), astGrep]
    .flatMap(ancestors)
    .flatMap((folder) => [join(folder, 'node_modules'), join(folder, 'package.json')]);
  const wanted = [scratch, assetsDir(), ...code, ...modules, ...(may('read') ? [dir, home] : [])].filter((path) =>
    existsSync(path),
  );
  const all = unique(wanted.flatMap((path) => [path, realpathSync(path)]));
  // Node 20 trips over a path that another already covers.
  const readable = all.filter((path) => !all.some((other) => other !== path && isInside(path, other)));
  const writable = [scratch, ...(may('write') ? [dir] : [])];
  const node = [
    process.execPath,
    '--no-warnings',
    process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission',
    // For ast-grep. The host closes that door before it loads the plugin.
    '--allow-addons',
    ...readable.map((path) => `--allow-fs-read=${path}`),
    ...writable.map((path) => `--allow-fs-write=${path}`),
    ...(may('spawn') ? ['--allow-child-process'] : []),
    ...(may('network') && process.allowedNodeEnvironmentFlags.has('--allow-net') ? ['--allow-net'] : []),
    ...script,
  ];
  const network = may('network') && hostSandbox()?.network !== false;
  if (!canStartWith([...BUBBLEWRAP, '--unshare-net'])) {
    const before = sandboxWords({ writable, readOnly: [], network }) ?? (network ? [] : offlineWords());
    // Failing all else, the plugin's process closes the network to itself.
    return before ? [...before, ...node] : [...node, '--offline'];
  }
  return [...BUBBLEWRAP, ...(network ? [] : ['--unshare-net']), ...writable.flatMap((path) => ['--bind', path, path]), ...node];
}
