// Nx keeps what a task printed in its cache folder, whether or not the task passed. That may be the user's own cache.
import { writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { ProjectGraphProjectNode } from '@nx/devkit';
import { maskerOfRun } from '@oguard/masking';
import type { Observed } from '@oguard/model';
import { readText } from '@oguard/os';
import type { Nx } from './load.ts';
import type { TargetOrders } from './protocol.ts';

interface FinishedTask {
  hash: string;
  node: ProjectGraphProjectNode;
  target: string;
}

export function maskKeptOutput(nx: Nx, { hash, node, target }: FinishedTask, orders: TargetOrders, observed: Observed): void {
  const { dir, home, workspace } = orders;
  const options = (node.data.targets?.[target]?.options ?? {}) as Record<string, unknown>;
  const commands = [options.command, options.commands].flat() as (string | { command?: string } | undefined)[];
  // This also notes the target's own env file, for the process that reads our output.
  const masker = maskerOfRun({
    dir,
    home,
    cwd: posix.join(workspace, typeof options.cwd === 'string' ? options.cwd : 'script' in options ? node.data.root : '.'),
    envFiles: typeof options.envFile === 'string' ? [posix.join(workspace, options.envFile)] : [],
    line: commands.map((each) => (typeof each === 'object' ? each.command : each)).join('\n'),
    env: process.env,
    observed,
  });
  const path = join(nx('utils/cache-directory').cacheDir, 'terminalOutputs', hash);
  const output = readText(path) ?? '';
  const masked = masker.text(output);
  if (masked !== output) writeFileSync(path, masked);
}
