import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { giveRecorderOrders, readCaptures } from '@oguard/javascript';
import type { RunEvidence, RunSpec, WarmReply, WarmRequest } from '@oguard/model';
import {
  LARGEST_REPORT_MB,
  removeDir,
  removeRunnerFolders,
  runnerFoldersList,
  runShell,
  workDirOf,
  type Scales,
} from '@oguard/os';
import { ranOutOfDisk } from './command/disk.ts';
import { portable } from './command/portable.ts';
import { journalIn, prepare } from './command/prepare.ts';
import { Progress } from './command/progress.ts';
import { WarmInputs } from './warm-inputs.ts';

const LIFETIME_MS = 3_600_000;
/** A cancelled run lets its tests finish. One that hangs is ended with its runner. */
const WIND_DOWN_MS = 2000;
/** A compiler stops after the file that it is at, and may still be starting. */
const COMPILER_WIND_DOWN_MS = 20_000;
const PROGRESS_MS = 100;

type Channel = (request: WarmRequest) => void;

/** One process of a test runner or a compiler that serves run after run. */
export class WarmRunner {
  private readonly end = new AbortController();
  private readonly scratch: string;
  private readonly env: NodeJS.ProcessEnv;
  private hasAnswered = false;
  private isSpent = false;
  private readonly inputs: WarmInputs;
  /** Settles once the process has started. */
  private readonly channel: Promise<Channel>;
  private listener: ((reply: WarmReply | undefined) => void) | undefined;
  private idle: Promise<unknown> = Promise.resolve();
  private pid: number | undefined;
  private reportedMegabytes = 0;
  readonly ended: Promise<unknown>;

  constructor(private readonly spec: RunSpec) {
    this.scratch = join(workDirOf(spec.dir), 'tmp', `warm-${randomUUID()}`);
    const { env, line } = prepare(spec, this.scratch);
    this.env = env;
    this.inputs = new WarmInputs(spec, this.scratch);
    let started!: (channel: Channel) => void;
    this.channel = new Promise((resolve) => (started = resolve));
    const talk = (child: ChildProcess): void => {
      this.pid = child.pid;
      child.on('message', (reply: WarmReply) => this.listener?.(reply));
      started((request) => child.send(request, () => {}));
    };
    const cleanUp = (): void => {
      this.stop();
      this.listener?.(undefined);
      removeDir(this.scratch);
      removeRunnerFolders(runnerFoldersList(spec.home, this.scratch));
    };
    // A runner that cannot start gives no report, and the fresh run that follows says why.
    this.ended = runShell(line, {
      cwd: join(spec.dir, spec.cwd),
      env: { ...env, ...this.inputs.environment(env), OGUARD_JOURNAL: journalIn(this.scratch) },
      timeoutMs: LIFETIME_MS,
      memoryMb: spec.memoryMb,
      offline: spec.offline,
      signal: this.end.signal,
      talk,
    }).then(cleanUp, cleanUp);
  }

  get alive(): boolean {
    return !this.end.signal.aborted;
  }

  /** What it holds, with the processes that it started. */
  megabytesOn(scales: Scales): number {
    return Math.max(scales.family(this.pid), process.platform === 'win32' ? this.reportedMegabytes : 0);
  }

  stop(): void {
    this.end.abort();
  }

  /** Resolves once the last run has wound down. */
  async rested(): Promise<void> {
    await this.idle;
  }

  /** Stops the runner if something that it keeps in memory was made from a file that has changed. */
  stopIfStale(): void {
    if (!this.inputs.openRun()) this.stop();
  }

  /** Undefined when the runner gave no report. */
  async run(request: WarmRequest, { observe, recording }: RunSpec, signal: AbortSignal): Promise<RunEvidence | undefined> {
    const [captures, started] = [join(this.scratch, 'captures'), performance.now()];
    if (!this.alive) return undefined;
    removeDir(captures);
    mkdirSync(this.scratch, { recursive: true });
    giveRecorderOrders(captures, recording);
    rmSync(journalIn(this.scratch), { force: true });
    const progress = new Progress(journalIn(this.scratch), this.spec.timeoutSeconds);
    let answer!: (reply: WarmReply | undefined) => void;
    const answered = new Promise<WarmReply | undefined>((resolve) => (answer = resolve));
    const finished = new Promise<true>((resolve) => {
      this.listener = (reply) => {
        answer(reply);
        if (!reply?.partial) resolve(true);
        this.reportedMegabytes = reply?.megabytes ?? 0;
        this.isSpent ||= reply?.isSpent === true;
      };
    });
    const cancel = (): void => (this.send({ cancel: true }), answer(undefined));
    signal.addEventListener('abort', cancel);
    const watchdog = setInterval(() => progress.isOverdue(0) && cancel(), PROGRESS_MS);
    this.send(request);
    const reply = await answered;
    signal.removeEventListener('abort', cancel);
    clearInterval(watchdog);
    const observed = this.inputs.ofRun(observe, reply?.read);
    const windDownMs = this.spec.kind === 'test' ? WIND_DOWN_MS : COMPILER_WIND_DOWN_MS;
    this.idle = Promise.race([finished, sleep(windDownMs, undefined, { ref: false })])
      .then((done) => (done && this.alive && !this.isSpent ? this.inputs.closeRun() : this.stop()))
      // The journal is not masked, so it must not wait for the next run.
      .then(() => rmSync(journalIn(this.scratch), { force: true }))
      .catch(() => this.stop());

    const ending = signal.aborted ? 'cancelled' : progress.overdue ? 'timeout' : 'exited';
    if (ending === 'exited' && !this.isSound(reply)) return undefined;
    const journal = ending === 'exited' ? undefined : progress.journal();
    const circumstances = { env: this.env, observed, wasSearched: this.hasAnswered };
    const said = portable({ output: reply?.output ?? '', report: reply?.report, journal }, this.spec, circumstances);
    this.hasAnswered = true;
    return {
      ending,
      exitCode: reply ? Number(reply.failed) : null,
      ...said,
      truncated: false,
      endless: progress.overdue === 'endless',
      partial: reply?.partial,
      observed,
      recorded: reply && !reply.partial ? readCaptures(captures, this.spec.dir) : undefined,
      moved: [],
      steady: true,
      durationMs: Math.round(performance.now() - started),
    };
  }

  /** Whatever touches a limit is left to a fresh run, which alone can say that the command passed it. */
  private isSound(reply: WarmReply | undefined): boolean {
    if (reply?.report === undefined || reply.report.length + (reply.output?.length ?? 0) > LARGEST_REPORT_MB * 2 ** 20)
      return false;
    return !(reply.failed && ranOutOfDisk(this.spec.dir, [reply.report]));
  }

  private send(request: WarmRequest): void {
    void this.channel.then((send) => send(request));
  }
}
