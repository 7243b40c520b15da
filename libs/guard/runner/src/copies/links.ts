import { join } from 'node:path';
import { measuresEveryFile } from '@oguard/common';
import type { Command, Job } from '@oguard/model';
import { findInstalled } from '@oguard/os';

/** Turbopack refuses a link that leads out of its root. The others are not Node, or hand their work to programs that are not. */
const NEEDS_REAL_FILES = /^(next|turbo|nx|bun|deno|pnpm|prisma|esbuild)$/;

/**
 * Whether a job may run on links to the installed packages. All that it starts must be Node programs, in which the guard
 * of the copy sees every write. `checkouts` are where those programs may be installed.
 */
export function mayRunOnLinks({ command, builds }: Job, checkouts: string[]): boolean {
  const startsOnlyNode = ({ line, cwd }: Command): boolean =>
    !/[;|<>`$(\n]|NODE_OPTIONS/.test(line) &&
    line.split('&&').every((step) => {
      const program =
        step
          .trim()
          .split(' ')
          .find((word) => !/^\w+=/.test(word)) ?? '';
      if (NEEDS_REAL_FILES.test(program)) return false;
      return program === 'node' || checkouts.some((checkout) => findInstalled(join(checkout, cwd), `.bin/${program}`));
    });
  // Other languages do not use the packages, and boundaries are only read.
  const isSafe = (each: Command): boolean => each.provided !== undefined || each.kind === 'boundary' || startsOnlyNode(each);
  if (measuresEveryFile(command)) return false;
  // Bundlers and generators may write through native code.
  const onlyCompiles = (each: Command): boolean => each.provided !== undefined || /^tsc( [\w./-]+)*$/.test(each.line);
  return (
    command.kind !== 'build' && isSafe(command) && builds.every((build) => onlyCompiles(build.command) && isSafe(build.command))
  );
}
