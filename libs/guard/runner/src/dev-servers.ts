import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { MARK, pathWithin } from '@oguard/os';
import { AGENT_PROGRAMS } from '@oguard/util';

/** A program that serves or rebuilds until it is stopped. */
const KEEPS_RUNNING = /(^|[ /:])(dev|serve|preview|watch|--watch|nodemon|next-server|http-server|vite$)( |$)/;
/** Agents and editors listen on ports too, and serve no build. */
const NO_DEV_SERVER = new RegExp(`^(oguard|cli\\.cjs|${AGENT_PROGRAMS.join('|')}|cursor.*|code.*|chrom.*|sshd.*|(ba|z|da)?sh)$`);

/** Whether a process of the user's may be serving the repository's build output. */
export function hasDevServer(root: string): boolean {
  if (!existsSync('/proc/self/cwd')) {
    const lines = spawnSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' }).stdout?.split('\n') ?? [];
    return lines.some((line) => line.includes(`${root}/`) && KEEPS_RUNNING.test(line));
  }
  return readdirSync('/proc').some((pid) => /^\d+$/.test(pid) && servesFrom(root, `/proc/${pid}`));
}

function servesFrom(root: string, process: string): boolean {
  try {
    const words = readFileSync(`${process}/cmdline`, 'utf8').split('\0').filter(Boolean);
    const cwd = readlinkSync(`${process}/cwd`);
    const isHere = cwd === root || pathWithin(root, cwd) !== undefined || words.some((word) => word.startsWith(`${root}/`));
    if (!isHere || words.slice(0, 2).some((word) => NO_DEV_SERVER.test(basename(word))) || isOurs(process)) return false;
    return KEEPS_RUNNING.test(words.join(' ')) || listens(process);
  } catch {
    // It has ended, or is another user's.
    return false;
  }
}

/** A command that the guard started has one mark more than the guard. */
function isOurs(folder: string): boolean {
  const marks = readFileSync(`${folder}/environ`, 'utf8')
    .split('\0')
    .find((entry) => entry.startsWith(`${MARK}=`));
  return marks !== undefined && marks !== `${MARK}=${process.env[MARK]}`;
}

function listens(process: string): boolean {
  const LISTENING = '0A';
  const sockets = ['tcp', 'tcp6']
    .filter((table) => existsSync(`${process}/net/${table}`))
    .flatMap((table) => readFileSync(`${process}/net/${table}`, 'utf8').split('\n'))
    .map((row) => row.trim().split(/\s+/))
    .filter((columns) => columns[3] === LISTENING)
    .map((columns) => `socket:[${columns[9]}]`);
  return readdirSync(`${process}/fd`).some((fd) => sockets.includes(readlinkSync(`${process}/fd/${fd}`)));
}
