// Broken code takes paths that no test has taken, such as past a check for a dry run. So it may do only what is harmless:
// write in the copy and its own temporary folder, connect to this machine, and start what the tests start anyway.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { basename, sep } from 'node:path';
import { before, beforePrograms, beforeWrites, isUnder, type ProgramStart } from '@oguard/os';
import type { Probes } from './probes.ts';
import type { Bounds } from './protocol.ts';

const TOOLS_FOLDER = /[\\/](node_modules|\.oguard)[\\/]/;
const THIS_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|::1?|::ffff:127\.[\d.]+)$/;
/** Their arguments say what they destroy, and broken code may have got those wrong. */
const DESTRUCTIVE =
  /(^|[\s;&|(/])(rm|rmdir|rimraf|del|mv|cp|rsync|dd|shred|truncate|chmod|chown|kill|pkill|killall|-delete)(\s|$)/;

export function mayWrite(path: string, { copy, scratch, temporary }: Bounds): boolean {
  // The guard of a copy keeps its notes beside it.
  return [copy + sep, `${copy}-`, scratch + sep, temporary + sep, '/dev/'].some((start) => path.startsWith(start));
}

/** A program with its subcommand, as in `git status`. Other arguments differ from run to run. */
export function programName({ program, args, line }: Pick<ProgramStart, 'program' | 'args' | 'line'>): string {
  const [first = '', second = ''] = line === undefined ? [program, ...args] : line.trim().split(/\s+/);
  return /^[a-z][a-z-]*$/.test(second) && basename(first) !== 'node' ? `${basename(first)} ${second}` : basename(first);
}

export function mayStart(
  start: Pick<ProgramStart, 'program' | 'args' | 'line'>,
  { programs }: Pick<Bounds, 'programs'>,
): boolean {
  const { program, args, line } = start;
  const words = line ?? [program, ...args.filter((word) => word.startsWith('-'))].join(' ');
  return programs.includes(programName(start)) && !DESTRUCTIVE.test(words);
}

function hostOf(first: unknown, second: unknown): string {
  // `net.connect` passes its arguments on as one list.
  const options: unknown = Array.isArray(first) ? first[0] : first;
  const host: unknown = typeof options === 'object' && options !== null ? Reflect.get(options, 'host') : second;
  return typeof host === 'string' ? host : 'localhost';
}

/** `variables` are those that a process needs to take part in the experiment. */
export function confine(probes: Probes, variables: (env: NodeJS.ProcessEnv) => Record<string, string>): void {
  const boundsNow = (): Bounds | undefined => probes.trial?.active && probes.trial.bounds;
  const children: ChildProcess[] = [];
  subscribe('child_process', (message) => children.push((message as { process: ChildProcess }).process));

  beforeWrites((path) => {
    const bounds = boundsNow();
    if (bounds && !mayWrite(path, bounds)) probes.refuse(`write ${path}`);
    const copy = probes.trial?.bounds.copy;
    if (copy && isUnder(path, copy) && !TOOLS_FOLDER.test(path.slice(copy.length))) probes.note({ writesInCopy: true });
  });
  before(Socket.prototype, 'connect', (first, second) => {
    if (boundsNow() && !THIS_MACHINE.test(hostOf(first, second))) probes.refuse('connect to another machine');
  });
  before(process, 'kill', (target, signal) => {
    const isOwn = target === process.pid || children.some(({ pid }) => pid === Math.abs(Number(target)));
    if (boundsNow() && signal !== 0 && !isOwn) probes.refuse('signal another process');
  });
  beforePrograms((start) => {
    if (!probes.trial) return;
    const program = programName(start);
    if (!probes.trial.active) probes.note({ program });
    else if (!mayStart(start, probes.trial.bounds)) probes.refuse(`start ${program}`);
    start.addVariables({ TMPDIR: start.env.TMPDIR ?? probes.trial.bounds.temporary, ...variables(start.env) });
  });
  syncBuiltinESMExports();
}
