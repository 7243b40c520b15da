// Runs inside a test process. It asks V8 which functions ran, so no code is changed. A fault here must never fail a test.
import { createHash, randomUUID } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { performance } from 'node:perf_hooks';
import { fileURLToPath } from 'node:url';
import type { RecorderOrders } from '@oguard/model';
import { writeAtomically } from '@oguard/os';
import { Coverage } from './coverage.ts';
import { FunctionTexts } from './function-texts.ts';
import { ordersIn } from './orders.ts';
import { ScriptTexts } from './script-texts.ts';
import { Timeline, type CapturedPart } from './timeline.ts';
import { watchTimers } from './timers.ts';

/** A function, with the parts that entered it. */
export type FunctionRun = [start: number, end: number, parts: number[]];

export interface Captured {
  test: string;
  pipeline: string;
  /** `source` names a file beside this one that holds the script as it ran. Outer functions come first. */
  scripts: { path: string; source: string; functions: FunctionRun[]; showsText?: true }[];
  /** Set when its tests were told apart. */
  split?: { titles: string; parts: CapturedPart[] } | undefined;
  /** Set when tests were left out. */
  finished?: number[] | undefined;
  startsOthers?: true | undefined;
  /** Set where files share a process: which that was, and the file's place in it. */
  turn?: { process: number; place: number } | undefined;
}

export interface DeclaredTest {
  titles: string[];
  isConcurrent: boolean;
}

interface Ending extends Pick<Captured, 'turn'> {
  file: string | undefined;
  /** The runner's project and environment. */
  pipeline: string;
  /** The ids of the tests that ran to their end. */
  finished: number[];
  /** Gives the source map, as JSON, of a script that does not carry its own. */
  mapOf?(url: string): string | undefined;
}

/** Node announces each new thread and child process on these. */
const CHANNELS = ['worker_threads', 'child_process'];

// Taken now, as a test may fake the clock.
const now = performance.now.bind(performance);
const cpuUsage = process.cpuUsage.bind(process);

const sha1 = (text: string): string => createHash('sha1').update(text).digest('hex');

const withMap = (script: string, map: string | undefined): string =>
  map ? `${script}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}` : script;

interface Script {
  url: string;
  path: string;
  functions: Map<string, FunctionRun>;
}

/** What ran on behalf of one test file, or of one step of a process that several share. */
export class Stint {
  /** By V8's id. */
  readonly scripts = new Map<string, Script>();
  /** Those of them that were loaded in it. */
  readonly loaded = new Set<string>();
  /** Set while the file's tests are told apart. */
  timeline: Timeline | undefined;
  titles = '';
  leavesOut = false;
  startsOthers: true | undefined;
}

/** A copy of a stint's scripts, with what the others ran in its first part, which counts for the whole file. */
function scriptsOf(own: Stint, others: Stint[]): Map<string, Script> {
  const scripts = new Map<string, Script>();
  for (const stint of [own, ...others])
    for (const [id, script] of stint.scripts) {
      const joined = scripts.get(id) ?? { ...script, functions: new Map<string, FunctionRun>() };
      scripts.set(id, joined);
      for (const [name, [start, end, parts]] of script.functions) {
        const known = joined.functions.get(name)?.[2] ?? [];
        const added = stint === own ? parts : parts.length > 0 && !known.includes(0) ? [0] : [];
        joined.functions.set(name, [start, end, [...known, ...added]]);
      }
    }
  return scripts;
}

/** Records one test file at a time. */
export class Capture {
  // Read now, as a test may replace the environment.
  private readonly root = process.env.OGUARD_ROOT;
  private readonly folder = process.env.OGUARD_CAPTURES;
  private coverage: Coverage | undefined;
  private orders: RecorderOrders = { subsets: {} };
  private readonly texts = new FunctionTexts();
  private readonly scriptTexts = new ScriptTexts();
  private stint = new Stint();
  private readonly noteStart = (): void => void (this.stint.startsOthers = true);
  private stopWatchingTimers: (() => void) | undefined;

  get timeline(): Timeline | undefined {
    return this.stint.timeline;
  }

  /** `realm` is the global object that the test's code sees. */
  start(realm: typeof globalThis = globalThis, stint = this.stint): void {
    this.stint = stint;
    try {
      const orders = ordersIn(this.folder!);
      if (existsSync(orders)) this.orders = JSON.parse(readFileSync(orders, 'utf8')) as RecorderOrders;
      this.texts.watch(realm);
      this.scriptTexts.watch((filename) => this.pathOf(filename));
      for (const name of CHANNELS) subscribe(name, this.noteStart);
      if (this.orders.split) this.stopWatchingTimers = watchTimers(realm, () => this.timeline);
      this.coverage = new Coverage();
    } catch {
      this.coverage = undefined;
    }
  }

  /** Call it once a file has declared its tests. Gives the ids of those to run, unless that is all of them. */
  choose(file: string, tests: DeclaredTest[], stint = this.stint): ReadonlySet<number> | undefined {
    if (!this.coverage || tests.some(({ isConcurrent }) => isConcurrent)) return undefined;
    stint.titles = sha1(JSON.stringify(tests.map(({ titles }) => titles))).slice(0, 16);
    const { subsets, split } = this.orders;
    const subset = subsets[this.pathOf(file) ?? ''];
    stint.leavesOut = subset?.titles === stint.titles;
    if (stint.leavesOut) return new Set(subset!.tests);
    if (split && tests.length > 1) stint.timeline = new Timeline(split.spareMs, (part) => this.cut(part));
    return undefined;
  }

  /** From here on, what runs is another stint's. */
  switchTo(stint: Stint, isLoading = false): void {
    if (stint === this.stint) return;
    this.close();
    this.stint = stint;
    try {
      this.coverage?.renew(isLoading);
    } catch {
      this.stop();
    }
  }

  /** Whether any module but the file itself was loaded in a stint. */
  loadsOthers({ loaded }: Stint, file: string): boolean {
    return [...loaded].some((path) => path !== this.pathOf(file));
  }

  /** Saves what ran since the start. */
  take(ending: Ending): void {
    this.close();
    this.save(ending, this.stint);
  }

  /** Saves a file's own stint, with `others` that it may rest on. */
  save(ending: Ending, stint: Stint, others: Stint[] = []): void {
    try {
      const { timeline } = stint;
      const test = this.pathOf(ending.file ?? '');
      if (!this.coverage || test === undefined) return;
      const scripts = Array.from(scriptsOf(stint, others), ([id, { url, path, functions }]): Captured['scripts'][0] => {
        const runs = [...functions.values()].toSorted((a, b) => a[0] - b[0] || b[1] - a[1]);
        const source = `${sha1(`${url} ${runs[0]![1]}`)}.js`;
        if (!existsSync(join(this.folder!, source))) {
          const text = this.scriptTexts.of(path, runs[0]![1]) ?? this.coverage!.sourceOf(id);
          this.write(source, withMap(text, ending.mapOf?.(url)));
        }
        const showsText = this.texts.markAsRun(runs, source, () => readFileSync(join(this.folder!, source), 'utf8'));
        return { path, source, functions: runs, ...(showsText && { showsText }) };
      });
      const isSlow = timeline && timeline.parts.reduce((sum, { ms }) => sum + ms, 0) >= this.orders.split!.leastMs;
      const captured: Captured = {
        test,
        pipeline: ending.pipeline,
        scripts,
        split: isSlow ? { titles: stint.titles, parts: timeline.parts } : undefined,
        finished: stint.leavesOut ? ending.finished : undefined,
        startsOthers: stint.startsOthers,
        turn: ending.turn,
      };
      this.write(`${randomUUID()}.json`, JSON.stringify(captured));
    } catch {
      // The file then has no record, and is chosen by its imports.
    }
  }

  stop(): void {
    this.texts.stop();
    this.scriptTexts.stop();
    this.stopWatchingTimers?.();
    for (const name of CHANNELS) unsubscribe(name, this.noteStart);
    this.coverage?.stop();
    this.coverage = undefined;
  }

  private close(): void {
    try {
      this.timeline?.end();
      if (this.coverage) this.collect(this.timeline?.current ?? 0);
    } catch {
      this.stop();
    }
  }

  /** Returns the time that it took, less any that other processes had. */
  private cut(part: number): number {
    const [began, used] = [now(), cpuUsage()];
    try {
      const isFirst = this.stint.scripts.size === 0;
      this.collect(part);
      // The first report is due in any case, and what it holds counts for every test.
      if (isFirst) {
        this.coverage!.beginTests();
        return 0;
      }
      this.coverage!.renew();
    } catch {
      this.stop();
    }
    const { user, system } = cpuUsage(used);
    return Math.min(now() - began, (user + system) / 1000);
  }

  private collect(part: number): void {
    for (const { url, scriptId, functions } of this.coverage!.take()) {
      const path = this.stint.scripts.get(scriptId)?.path ?? this.pathOf(url);
      if (path === undefined) continue;
      const known = this.stint.scripts.get(scriptId) ?? { url, path, functions: new Map<string, FunctionRun>() };
      this.stint.scripts.set(scriptId, known);
      for (const { functionName, ranges } of functions) {
        const { startOffset, endOffset, count } = ranges[0]!;
        const run = known.functions.get(`${startOffset} ${endOffset}`) ?? [startOffset, endOffset, []];
        known.functions.set(`${startOffset} ${endOffset}`, run);
        if (count === 0) continue;
        run[2].push(part);
        // A module that one test loads stays loaded for the rest.
        if (startOffset !== 0 || functionName !== '') continue;
        this.timeline?.note('loadsModule');
        this.stint.loaded.add(path);
      }
    }
  }

  private pathOf(url: string): string | undefined {
    if (url.includes('node_modules')) return undefined;
    const full = url.startsWith('file:') ? fileURLToPath(url) : url.replace(/\?.*/, '');
    const path = isAbsolute(full) ? relative(this.root!, full).split(sep).join('/') : '..';
    return path.startsWith('..') ? undefined : path;
  }

  private write(name: string, content: string): void {
    writeAtomically(join(this.folder!, name), content);
  }
}
