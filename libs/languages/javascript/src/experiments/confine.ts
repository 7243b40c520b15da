// Broken code takes paths that no test has taken, such as past a check for a dry run. So it may do only what is harmless:
// write in the copy and its own temporary folder, connect to the tests' own servers, and start what the tests start anyway.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { basename, sep } from 'node:path';
import { before, beforePrograms, beforeWrites, realPlace, type ProgramStart } from '@oguard/os';
import { beforeConnections, beforeListening, type Ports } from './ports.ts';
import type { Bounds } from './protocol.ts';

const STREAM = /^\/dev\/(null|stdout|stderr|tty|fd\/\d+)$/;
/** Their arguments say what they destroy, and broken code may have got those wrong. */
const DESTRUCTIVE =
  /(^|[\s;&|(/])(rm|rmdir|rimraf|del|mv|cp|rsync|dd|shred|truncate|chmod|chown|kill|pkill|killall|-delete)(\s|$)/;

export interface Keeper {
  /** Undefined while the code that runs is not broken. */
  bounds(this: void): Bounds | undefined;
  refuse(this: void, deed: string): never;
}

/** A link in the copy may lead out of it. */
export function mayWrite(path: string, { copy, scratch, temporary }: Bounds): boolean {
  if (STREAM.test(path)) return true;
  const real = realPlace(path);
  // The guard of a copy keeps its notes beside it.
  return (
    real.startsWith(`${realPlace(copy)}-`) || [copy, scratch, temporary].some((each) => real.startsWith(realPlace(each) + sep))
  );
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
  return (programs?.includes(programName(start)) ?? true) && !DESTRUCTIVE.test(words);
}

export function confine({ bounds, refuse }: Keeper, ports: Ports): void {
  const children: ChildProcess[] = [];
  subscribe('child_process', (message) => children.push((message as { process: ChildProcess }).process));

  beforeWrites((path) => {
    if (bounds() && !mayWrite(path, bounds()!)) refuse(`write ${path}`);
  });
  beforeListening((_address, server) => ports.follow(server));
  beforeConnections((address, socket) => {
    if (!bounds()) ports.followAttempt(address, socket);
    else if (!ports.isOwn(address)) refuse('connect to a server that the tests did not start');
  });
  before(process, 'kill', (target, signal) => {
    const isOwn = target === process.pid || children.some(({ pid }) => pid === Math.abs(Number(target)));
    if (bounds() && signal !== 0 && !isOwn) refuse('signal another process');
  });
  beforePrograms((start) => {
    if (bounds() && !mayStart(start, bounds()!)) refuse(`start ${programName(start)}`);
  });
}
