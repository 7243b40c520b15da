// The guard lets uv neither sync nor download. A command that fails for that says nothing about the code.
import type { Command, Obstacle } from '@oguard/model';
import { clip } from '@oguard/util';

const IS_OFFLINE = /unavailable because the network was disabled|Network connectivity is disabled|but uv is set to offline mode/;
const LACKS_PROGRAM = /^error: Failed to spawn: `(.+)`|\.venv\/bin\/python[\d.]*: No module named (\S+)/m;

export function lackedByUv({ tool, line, expanded = line }: Command, output: string): Obstacle | undefined {
  if (tool !== 'other') return undefined;
  const [, program, module] = /\buv run\b/.test(expanded) ? (LACKS_PROGRAM.exec(output) ?? []) : [];
  const lacked = program ?? module ?? (IS_OFFLINE.test(output) ? 'something that uv would have to download' : undefined);
  if (lacked === undefined) return undefined;
  return {
    reason: `\`${clip(line, 60)}\` lacks ${lacked}, and the guard installs nothing`,
    nextAction: 'Run that command once yourself, or `uv sync`, then check again.',
    inSetup: true,
  };
}
