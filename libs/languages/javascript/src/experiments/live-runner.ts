// The conductor's side of an experiment: it starts runners, hands them trials, and ends one that hangs.
import { spawn, type ChildProcess } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  assetsDir,
  linesFrom,
  makeRunnerFolder,
  parseJson,
  ProcessTree,
  readJson,
  removeDir,
  requireFlag,
  writeAtomically,
} from '@oguard/os';
import { note } from '../checks/tests/journal.ts';
import type { TestReport } from '../checks/tests/report.ts';
import { FOLDER, logPath, replyPath, trialPath, type Bounds, type Note, type Trial } from './protocol.ts';
import type { RunTrial, TrialOrder, TrialResult } from './trial.ts';

const POLL_MS = 3;

/** Trials that are asked for at once go to runners of their own, which share the copy and nothing else. */
export class LiveRunners {
  private readonly all: LiveRunner[] = [];
  private readonly busy = new Set<LiveRunner>();
  /** How long the first trial took, which includes a start. A runner that starts later gets that time again. */
  private firstMs = 0;

  constructor(
    private readonly words: string[],
    private readonly folder: string,
    private readonly copy: string,
  ) {}

  /** Paths in the order and in the result are from the repository root. */
  readonly run: RunTrial = async (order) => {
    const runner = this.all.find((each) => !this.busy.has(each)) ?? this.add();
    const started = performance.now();
    this.busy.add(runner);
    const result = await runner.run(order, this.firstMs);
    this.busy.delete(runner);
    this.firstMs ||= performance.now() - started;
    return result;
  };

  stop(): void {
    for (const runner of this.all) runner.stop();
  }

  private add(): LiveRunner {
    const places = { copy: this.copy, scratch: dirname(this.folder), temporary: makeRunnerFolder() };
    const runner = new LiveRunner(this.words, join(this.folder, String(this.all.length)), places);
    this.all.push(runner);
    return runner;
  }
}

class LiveRunner {
  private child: ChildProcess | undefined;
  private trials = 0;
  private logRead = 0;

  constructor(
    private readonly words: string[],
    private readonly folder: string,
    private readonly places: Omit<Bounds, 'programs'>,
  ) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(logPath(folder), '');
  }

  async run({ files, programs, timeoutMs, ...rest }: TrialOrder, startMs: number): Promise<TrialResult> {
    const id = ++this.trials;
    const { copy } = this.places;
    const trial: Trial = { ...rest, id, files: files.map((file) => join(copy, file)), bounds: { ...this.places, programs } };
    writeAtomically(trialPath(this.folder), JSON.stringify(trial));
    const report = await this.replyTo(id, performance.now() + timeoutMs + (this.child ? 0 : startMs));
    note();
    const notes = this.newNotes();
    // What broken code left there could fail a later trial. In a first trial, loaders also make their caches.
    if (id > 1) this.removeMade(notes);

    const fromRoot = (path: string): string => path && relative(copy, resolve(path)).split(sep).join('/');
    return {
      files: report?.files.map((each) => ({ ...each, file: fromRoot(each.file) })) ?? [],
      errors: report?.errors.map((each) => ({ ...each, file: each.file && fromRoot(each.file) })) ?? [],
      // A process that outlives its trial still notes what it does.
      notes: notes.flatMap((each) => (each.trial === id || each.file === '' ? { ...each, file: fromRoot(each.file) } : [])),
    };
  }

  stop(): void {
    if (this.child?.pid) new ProcessTree(this.folder, this.child.pid).end('SIGKILL');
    this.child = undefined;
  }

  private removeMade(notes: Note[]): void {
    for (const each of notes) if ('made' in each && dirname(each.made) === this.places.temporary) removeDir(each.made);
  }

  private async replyTo(id: number, deadline: number): Promise<TestReport | undefined> {
    const child = (this.child ??= this.start());
    for (;;) {
      const isOver = child.exitCode !== null || child.signalCode !== null || !child.pid || performance.now() > deadline;
      const report = readJson(replyPath(this.folder, id)) as TestReport | undefined;
      if (isOver) this.stop();
      if (report || isOver) return report;
      await sleep(POLL_MS);
    }
  }

  private start(): ChildProcess {
    const preload = requireFlag(join(assetsDir(), 'experiment-preload.cjs'));
    const { temporary } = this.places;
    const NODE_OPTIONS = `${preload} ${process.env.NODE_OPTIONS ?? ''}`.trim();
    const env = { ...process.env, [FOLDER]: this.folder, NODE_OPTIONS, TMPDIR: temporary, TMP: temporary, TEMP: temporary };
    // What broken code prints is of no use, and may have no end.
    const stdio = process.env.OGUARD_DEBUG ? 'inherit' : 'ignore';
    return spawn(this.words[0]!, this.words.slice(1), { env, stdio, detached: process.platform !== 'win32' }).on(
      'error',
      () => {},
    );
  }

  private newNotes(): Note[] {
    const notes: Note[] = [];
    for (const { text, end, ended } of linesFrom(logPath(this.folder), this.logRead)) {
      if (!ended) break;
      this.logRead = end;
      const each = parseJson(text) as Note | undefined;
      if (each) notes.push(each);
    }
    return notes;
  }
}
