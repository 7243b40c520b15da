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
}

export interface DeclaredTest {
  titles: string[];
  isConcurrent: boolean;
}

interface Ending {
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

/** Records one test file at a time. */
export class Capture {
  /** Set while the file's tests are told apart. */
  timeline: Timeline | undefined;
  // Read now, as a test may replace the environment.
  private readonly root = process.env.OGUARD_ROOT;
  private readonly folder = process.env.OGUARD_CAPTURES;
  private coverage: Coverage | undefined;
  private orders: RecorderOrders = { subsets: {} };
  private readonly texts = new FunctionTexts();
  private readonly scripts = new Map<string, { url: string; path: string; functions: Map<string, FunctionRun> }>();
  private titles = '';
  private leavesOut = false;
  private startsOthers: true | undefined;
  private readonly noteStart = (): void => void (this.startsOthers = true);
  private stopWatchingTimers: (() => void) | undefined;

  /** `realm` is the global object that the test's code sees. */
  start(realm: typeof globalThis = globalThis): void {
    try {
      const orders = ordersIn(this.folder!);
      if (existsSync(orders)) this.orders = JSON.parse(readFileSync(orders, 'utf8')) as RecorderOrders;
      this.texts.watch(realm);
      for (const name of CHANNELS) subscribe(name, this.noteStart);
      if (this.orders.split) this.stopWatchingTimers = watchTimers(realm, () => this.timeline);
      this.coverage = new Coverage();
    } catch {
      this.coverage = undefined;
    }
  }

  /** Call it once a file has declared its tests. Gives the ids of those to run, unless that is all of them. */
  choose(file: string, tests: DeclaredTest[]): ReadonlySet<number> | undefined {
    if (!this.coverage || tests.some(({ isConcurrent }) => isConcurrent)) return undefined;
    this.titles = sha1(JSON.stringify(tests.map(({ titles }) => titles))).slice(0, 16);
    const { subsets, split } = this.orders;
    const subset = subsets[this.pathOf(file) ?? ''];
    this.leavesOut = subset?.titles === this.titles;
    if (this.leavesOut) return new Set(subset!.tests);
    if (split && tests.length > 1) this.timeline = new Timeline(split.spareMs, (part) => this.cut(part));
    return undefined;
  }

  /** Saves what ran since the start. */
  take(ending: Ending): void {
    try {
      const { timeline } = this;
      const test = this.pathOf(ending.file ?? '');
      if (!this.coverage || test === undefined) return;
      timeline?.end();
      this.collect(timeline?.current ?? 0);
      const scripts = Array.from(this.scripts, ([id, { url, path, functions }]): Captured['scripts'][0] => {
        const runs = [...functions.values()].toSorted((a, b) => a[0] - b[0] || b[1] - a[1]);
        const source = `${sha1(`${url} ${runs[0]![1]}`)}.js`;
        if (!existsSync(join(this.folder!, source))) this.save(source, withMap(this.coverage!.sourceOf(id), ending.mapOf?.(url)));
        const showsText = this.texts.markAsRun(runs, () => readFileSync(join(this.folder!, source), 'utf8'));
        return { path, source, functions: runs, ...(showsText && { showsText }) };
      });
      const isSlow = timeline && timeline.parts.reduce((sum, { ms }) => sum + ms, 0) >= this.orders.split!.leastMs;
      const captured: Captured = {
        test,
        pipeline: ending.pipeline,
        scripts,
        split: isSlow ? { titles: this.titles, parts: timeline.parts } : undefined,
        finished: this.leavesOut ? ending.finished : undefined,
        startsOthers: this.startsOthers,
      };
      this.save(`${randomUUID()}.json`, JSON.stringify(captured));
    } catch {
      // The file then has no record, and is chosen by its imports.
    }
  }

  stop(): void {
    this.texts.stop();
    this.stopWatchingTimers?.();
    for (const name of CHANNELS) unsubscribe(name, this.noteStart);
    this.coverage?.stop();
    this.coverage = undefined;
  }

  /** Returns the time that it took, less any that other processes had. */
  private cut(part: number): number {
    const [began, used] = [now(), cpuUsage()];
    try {
      const isFirst = this.scripts.size === 0;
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
      const path = this.scripts.get(scriptId)?.path ?? this.pathOf(url);
      if (path === undefined) continue;
      const known = this.scripts.get(scriptId) ?? { url, path, functions: new Map<string, FunctionRun>() };
      this.scripts.set(scriptId, known);
      for (const { functionName, ranges } of functions) {
        const { startOffset, endOffset, count } = ranges[0]!;
        const run = known.functions.get(`${startOffset} ${endOffset}`) ?? [startOffset, endOffset, []];
        known.functions.set(`${startOffset} ${endOffset}`, run);
        if (count === 0) continue;
        run[2].push(part);
        // A module that one test loads stays loaded for the rest.
        if (startOffset === 0 && functionName === '') this.timeline?.note('loadsModule');
      }
    }
  }

  private pathOf(url: string): string | undefined {
    if (url.includes('node_modules')) return undefined;
    const full = url.startsWith('file:') ? fileURLToPath(url) : url.replace(/\?.*/, '');
    const path = isAbsolute(full) ? relative(this.root!, full).split(sep).join('/') : '..';
    return path.startsWith('..') ? undefined : path;
  }

  private save(name: string, content: string): void {
    writeAtomically(join(this.folder!, name), content);
  }
}
