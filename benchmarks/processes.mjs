// Timed runs with nothing preloaded, and the processes that they leave behind. It reads /proc, so it needs Linux.
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';

// Extra certificates add 50 ms to every start of Node, and CI forbids a baseline of HEAD and turns off Nx's daemon.
const { NODE_EXTRA_CA_CERTS: _certificates, CI: _ci, ...inherited } = process.env;
// Scripts that say `node` get the Node that runs the benchmark.
inherited.PATH = [dirname(process.execPath), inherited.PATH].join(delimiter);
const LIMIT_SECONDS = 600;
const QUIET_MS = 300;
const SAMPLE_MS = 200;

/** `ticks` is the processor time so far, in hundredths of a second. */
export function processes() {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
        const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
        const args = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
        const ticks = Number(fields[11]) + Number(fields[12]);
        return fields[0] === 'Z' ? [] : [{ pid: Number(pid), parent: Number(fields[1]), ticks, args }];
      } catch {
        return []; // It ended meanwhile.
      }
    });
}

/** These processes and all that descend from them. */
export function family(pids) {
  const all = processes();
  const members = new Set(pids);
  for (const member of members) for (const { pid, parent } of all) if (parent === member) members.add(pid);
  return all.filter(({ pid }) => members.has(pid));
}

export function residentMegabytes({ pid }) {
  try {
    return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
  } catch {
    return 0; // It ended meanwhile.
  }
}

export function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Waits until the processes that `list` gives use under a tenth of a core. */
export async function quiet(list) {
  const ticks = () => list().reduce((sum, each) => sum + each.ticks, 0);
  for (let before = ticks(); ;) {
    await sleep(QUIET_MS);
    const now = ticks();
    if (Math.abs(now - before) * 10 < QUIET_MS / 10) return;
    before = now;
  }
}

/**
 * With `until`, the clock and the command stop as soon as the output matches. `status` is null for a command that was stopped.
 * With `memory`, `megabytes` is the most that the command and its descendants held together, by sampling.
 */
export function run(cwd, [program, ...args], { env, until, memory, limit = LIMIT_SECONDS } = {}) {
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const child = spawn(program, args, { cwd, env: { ...inherited, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    const result = { stdout: '', stderr: '', matched: false };
    const stopClock = () => (result.seconds ??= (performance.now() - started) / 1000);
    // By descent and not by process group, since Nx gives each task a group of its own.
    const stop = () => {
      stopClock();
      for (const { pid } of family([child.pid])) signal(pid, 'SIGKILL');
    };
    const timer = setTimeout(stop, limit * 1000);
    const sample = () => {
      const held = family([child.pid]).reduce((sum, each) => sum + residentMegabytes(each), 0);
      result.megabytes = Math.max(result.megabytes ?? 0, held);
    };
    const sampler = memory ? setInterval(sample, SAMPLE_MS) : undefined;
    for (const stream of ['stdout', 'stderr'])
      child[stream].setEncoding('utf8').on('data', (chunk) => {
        const recent = result[stream].slice(-1000) + chunk;
        result[stream] += chunk;
        if (result.matched || !until?.test(stripVTControlCharacters(recent))) return;
        result.matched = true;
        stop();
      });
    child.on('error', reject).on('exit', stopClock);
    child.on('close', (status) => {
      clearTimeout(timer);
      clearInterval(sampler);
      resolve({ ...result, status });
    });
  });
}

export const node = (cwd, args, options) => run(cwd, [process.execPath, ...args], options);

export function succeeded(result) {
  if (result.status !== 0)
    throw new Error(`A command ended with ${result.status}:\n${(result.stdout + result.stderr).slice(-3000)}`);
  return result;
}
