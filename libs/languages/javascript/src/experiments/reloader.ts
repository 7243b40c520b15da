// Tries breaks by loading a test file again in a process that has run it, which spares the start of a process and of the
// runner's own code. The repository's modules are new each time, but packages and Node itself are not. So a failure counts
// only between two controls: loads with nothing broken, which pass and hit the probes just as often as the first load did.
import { getOrInsert } from '@oguard/util';
import { countsOf, type Coverage, type CoveredFile } from './coverage.ts';
import { nameOf } from './protocol.ts';
import { outcomeOf, type FileOutcome, type RunTrial, type TrialOrder, type TrialResult } from './trial.ts';

/** Fewer breaks do not earn the start of a process to keep. */
const WORTH_A_PROCESS = 4;
/** A slower file is not run again only to learn how long a reload takes. */
const SLOWEST_FILE_MS = 3000;
/** A break takes two reloads, so each must take less than it spares. The first few may take longer, while the code warms up. */
const SLOWEST_RELOAD_MS = 120;
const WARMING_RELOADS = 3;
const WARMING_SLOWNESS = 2.5;
/** A break that fails no test needs a fresh load as well. After so many in a row, a file is left to those. */
const MOST_MISSES = 6;

interface History {
  /** How long each control took that started no process. */
  controlsMs: number[];
  misses: number;
  hasFailedControl: boolean;
}

export class Reloader {
  /** By lane: the file whose process is waiting there, and whether its last load was a control that passed. */
  private readonly kept = new Map<number, { file: string; isControlled: boolean }>();
  /** False once a first control's process has not stayed, as under a runner that has no reloads. */
  private canStay: boolean | undefined;
  private readonly histories = new Map<CoveredFile, History>();

  constructor(
    private readonly runTrial: RunTrial,
    private readonly coverage: Coverage,
    private readonly now: () => number,
  ) {}

  /** Every trial must go through here, since any may end the kept process. */
  readonly run: RunTrial = async (order) => {
    const result = await this.runTrial(order);
    if (result.isKept) this.canStay = true;
    else if (order.isReload) this.canStay ??= false;
    if (order.lane === undefined) this.kept.clear();
    if (result.isKept) this.kept.set(order.lane ?? 0, { file: order.files[0]!, isControlled: false });
    else this.kept.delete(order.lane ?? 0);
    return result;
  };

  /** `breaks` is how many are waiting for this file. Undefined where the break is left to a fresh load. */
  async outcomeOf(file: CoveredFile, order: TrialOrder, breaks: number): Promise<FileOutcome | 'hung' | undefined> {
    if (this.canStay === false || !this.isFit(file) || !this.pays(file)) return undefined;
    if (breaks < WORTH_A_PROCESS && !this.keptFor(order)) return undefined;
    if (!(await this.passesControl(file, order)) || !this.pays(file)) return undefined;
    const result = await this.reload(order);
    if (result.hasHung) return 'hung';
    const outcome = result.isKept && this.isFit(file) ? outcomeOf(result, file.file) : undefined;
    const history = this.historyOf(file);
    history.misses = outcome?.failed.size ? 0 : history.misses + 1;
    return outcome?.failed.size && !(await this.passesControl(file, order)) ? undefined : outcome;
  }

  private keptFor({ files, lane = 0 }: TrialOrder): { isControlled: boolean } | undefined {
    const kept = this.kept.get(lane);
    return kept?.file === files[0] ? kept : undefined;
  }

  private historyOf(file: CoveredFile): History {
    return getOrInsert(this.histories, file, () => ({ controlsMs: [], misses: 0, hasFailedControl: false }));
  }

  private isFit(file: CoveredFile): boolean {
    return file.claims.size === 0 && !file.failsOutside && !this.historyOf(file).hasFailedControl;
  }

  private pays(file: CoveredFile): boolean {
    const { controlsMs, misses } = this.historyOf(file);
    const slowestMs = SLOWEST_RELOAD_MS * (controlsMs.length < WARMING_RELOADS ? WARMING_SLOWNESS : 1);
    const isQuick = controlsMs.length > 0 ? Math.min(...controlsMs) <= slowestMs : file.testsMs <= SLOWEST_FILE_MS;
    return isQuick && misses < MOST_MISSES;
  }

  private async reload(order: TrialOrder): Promise<TrialResult> {
    const result = await this.run({ ...order, stays: true, isReload: true });
    this.coverage.addClaims(result.notes);
    return result;
  }

  private async passesControl(file: CoveredFile, order: TrialOrder): Promise<boolean> {
    const [before, startedAt] = [this.keptFor(order), this.now()];
    if (before?.isControlled) return true;
    const result = await this.reload({ ...order, active: undefined });
    const history = this.historyOf(file);
    if (before) history.controlsMs.push(this.now() - startedAt);

    const outcome = outcomeOf(result, file.file);
    const counts = countsOf(result.notes, file.file);
    const names = order.only?.map(nameOf) ?? file.tests.map(({ name }) => name);
    const passes = outcome !== undefined && !outcome.failed.has('') && names.every((name) => outcome.passed.has(name));
    const runsAlike = ['', ...names].every((name) => counts.get(name) === file.counts.get(name));
    const after = this.keptFor(order);
    if (after && passes && runsAlike) after.isControlled = true;
    else history.hasFailedControl = true;
    return this.isFit(file);
  }
}
