// The conductor's side of an experiment: it starts the runner, hands it trials, and ends it when one hangs.
import { spawn, type ChildProcess } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { assetsDir, linesFrom, parseJson, ProcessTree, readJson, requireFlag, writeAtomically } from '@oguard/os';
import { note } from '../checks/tests/journal.ts';
import type { TestReport } from '../checks/tests/report.ts';
import { FOLDER, logPath, replyPath, trialPath, type Bounds, type Note, type Trial } from './protocol.ts';
import type { TrialOrder, TrialResult } from './trial.ts';

const POLL_MS = 3;

export class LiveRunner {
  private child: ChildProcess | undefined;
  private trials = 0;
  private logRead = 0;
  /** How long the first trial took, which includes a start. A runner that starts anew gets that time again. */
  private firstMs = 0;

  constructor(
    private readonly words: string[],
    private readonly folder: string,
    private readonly places: Omit<Bounds, 'programs'>,
  ) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(logPath(folder), '');
  }

  /** Paths in the order and in the result are from the repository root. */
  async run({ files, only, active, programs, timeoutMs }: TrialOrder): Promise<TrialResult> {
    const id = ++this.trials;
    const { copy } = this.places;
    const trial: Trial = { id, files: files.map((file) => join(copy, file)), only, active, bounds: { ...this.places, programs } };
    writeAtomically(trialPath(this.folder), JSON.stringify(trial));
    const started = performance.now();
    const report = await this.replyTo(id, started + timeoutMs + (this.child ? 0 : this.firstMs));
    this.firstMs ||= performance.now() - started;
    note();

    const fromRoot = (path: string): string => path && relative(copy, resolve(path)).split(sep).join('/');
    return {
      files: report?.files.map((each) => ({ ...each, file: fromRoot(each.file) })) ?? [],
      errors: report?.errors.map((each) => ({ ...each, file: each.file && fromRoot(each.file) })) ?? [],
      // A process that outlives its trial still notes what it does.
      notes: this.newNotes().flatMap((each) =>
        each.trial === id || each.file === '' ? { ...each, file: fromRoot(each.file) } : [],
      ),
    };
  }

  stop(): void {
    if (this.child?.pid) new ProcessTree(this.folder, this.child.pid).end('SIGKILL');
    this.child = undefined;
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
