// Finds, weighs and ends all the processes that one command started.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, readSync } from 'node:fs';
import { groupBy } from '@oguard/util';

/** A process that left the group, or whose parent died, still carries this variable. */
export const MARK = 'OGUARD_PROCESS';

const MOST_SWEEPS = 5;

interface Entry {
  pid: number;
  parent: number;
  group: number;
  /** Only `ps` gives it with the rest. */
  kilobytes?: number;
  /** In clock ticks since the machine started. Only `/proc` gives it. */
  started?: number;
}

/** `proc` on Linux, `ps` on macOS and the like, and on Windows `taskkill`, which can end a tree but not weigh it. */
type Source = 'proc' | 'ps' | 'taskkill';

const nativeSource = (): Source => (process.platform === 'win32' ? 'taskkill' : existsSync('/proc/self/smaps') ? 'proc' : 'ps');

export class ProcessTree {
  /** An environment is read once for each process, as long as the tree is only weighed. */
  private marked = new Map<number, boolean>();

  /** `leader` is the first process and the id of its group. Without it, only the mark tells who belongs. `maker` made the mark. */
  constructor(
    private readonly mark: string,
    private readonly leader: number | undefined,
    private readonly source = nativeSource(),
    private readonly maker?: number,
  ) {}

  end(signal: 'SIGTERM' | 'SIGKILL'): void {
    if (this.source === 'taskkill') {
      if (this.leader) spawnSync('taskkill', ['/pid', String(this.leader), '/t', '/f'], { windowsHide: true });
      return;
    }
    // One may fork between the look and the signal.
    const told = new Set<number>();
    for (let sweep = 0; sweep < (signal === 'SIGKILL' ? MOST_SWEEPS : 1); sweep++) {
      this.marked = new Map();
      const found = this.members().filter(({ pid }) => !told.has(pid));
      if (found.length === 0) break;
      for (const { pid } of found) {
        told.add(pid);
        sendSignal(pid, signal);
      }
    }
    if (this.leader) sendSignal(-this.leader, signal);
  }

  /** Resident memory, and not address space, of which V8 and the JVM reserve far more than they use. */
  holdsMoreThan(megabytes: number): boolean {
    if (this.source === 'taskkill') return false;
    const members = this.members();
    const exceeds = (kilobytesOf: (entry: Entry) => number): boolean =>
      members.reduce((sum, entry) => sum + kilobytesOf(entry), 0) > megabytes * 1024;
    // The first sum counts shared pages once for each process. The second does not, and is slower to read.
    return exceeds(resident) && exceeds((entry) => field(entry.pid, 'smaps_rollup', /^Pss:\s*(\d+)/m) ?? resident(entry));
  }

  private members(): Entry[] {
    const table = this.source === 'proc' ? tableFromProc() : tableFromPs();
    // A process that is older than the one which made the mark cannot carry it.
    const since = table.find(({ pid }) => pid === this.maker)?.started ?? 0;
    const carries = ({ pid, started = 0 }: Entry): boolean =>
      started >= since && (this.marked.get(pid) ?? procFile(pid, 'environ').includes(this.mark));
    if (this.source === 'proc') this.marked = new Map(table.map((entry) => [entry.pid, carries(entry)]));
    const found = new Set(table.filter(({ pid, group }) => group === this.leader || this.marked.get(pid)));
    const children = groupBy(table, ({ parent }) => String(parent));
    for (const { pid } of found) for (const child of children.get(String(pid)) ?? []) found.add(child);
    return [...found];
  }
}

const resident = ({ pid, kilobytes }: Entry): number => kilobytes ?? field(pid, 'status', /^VmRSS:\s*(\d+)/m) ?? 0;

/** The resident sizes of the processes that run now, in megabytes. On Windows each is 0. */
export class Scales {
  private readonly table = { proc: tableFromProc, ps: tableFromPs, taskkill: (): Entry[] => [] }[nativeSource()]();
  private readonly children = groupBy(this.table, ({ parent }) => String(parent));

  alone(pid: number | undefined): number {
    const entry = this.table.find((each) => each.pid === pid);
    return entry ? resident(entry) / 1024 : 0;
  }

  /** With all that it started. */
  family(pid: number | undefined): number {
    return (this.children.get(String(pid)) ?? []).reduce((sum, child) => sum + this.family(child.pid), this.alone(pid));
  }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function sendSignal(target: number, signal: NodeJS.Signals): void {
  try {
    process.kill(target, signal);
  } catch {
    // It has ended already.
  }
}

/** The processes whose command line holds `text`, followed by what `rest` matches. On Windows none is found. */
export function processesRunning(text: string, rest: RegExp): number[] {
  const lines =
    nativeSource() === 'proc'
      ? readdirSync('/proc')
          .filter((name) => /^\d+$/.test(name))
          .map((pid) => `${pid} ${Buffer.from(procFile(pid, 'cmdline'), 'latin1').toString().replaceAll('\0', ' ')}`)
      : (spawnSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], { encoding: 'utf8' }).stdout ?? '').split('\n');
  return lines
    .filter((line) => line.includes(text) && rest.test(line.slice(line.indexOf(text) + text.length).trimEnd()))
    .map((line) => Number.parseInt(line));
}

const chunk = Buffer.allocUnsafe(4096);

/** One is read for each process of the machine, and `readFileSync` takes three times as long over a file that states no size. */
function procFile(pid: number | string, name: string): string {
  let file: number | undefined;
  try {
    file = openSync(`/proc/${pid}/${name}`, 'r');
    let text = '';
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) text += chunk.toString('latin1', 0, size);
    return text;
  } catch {
    return '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function field(pid: number, file: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(procFile(pid, file))?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function tableFromProc(): Entry[] {
  return readdirSync('/proc').flatMap((name) => {
    const stat = /^\d+$/.test(name) ? procFile(name, 'stat') : '';
    // The program's name comes before these, in brackets, and may hold anything.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 20);
    if (fields.length < 3) return [];
    return { pid: Number(name), parent: Number(fields[1]), group: Number(fields[2]), started: Number(fields[19]) || 0 };
  });
}

function tableFromPs(): Entry[] {
  const columns = ['pid', 'ppid', 'pgid', 'rss'].flatMap((name) => ['-o', `${name}=`]);
  const table = spawnSync('ps', ['-A', ...columns], { encoding: 'utf8' }).stdout ?? '';
  return Array.from(table.matchAll(/(\d+) +(\d+) +(\d+) +(\d+)/g), (match) => ({
    pid: Number(match[1]),
    parent: Number(match[2]),
    group: Number(match[3]),
    kilobytes: Number(match[4]),
  }));
}
