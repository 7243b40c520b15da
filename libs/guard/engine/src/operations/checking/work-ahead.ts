// Runs final mode's checks while the agent thinks, so that its stop finds them done. No verdict comes of it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunRequest, TreeId } from '@oguard/model';
import { mayRunAhead } from '@oguard/planner';
import { CheckRun, failedAheadKey, ResultCache, whilePresent } from '@oguard/runner';
import { allPresent, dismiss, type Presence, type Present, type Repository } from '@oguard/store';
import { inspect } from '../../inspection/inspect.ts';
import type { Question } from '../../inspection/question.ts';
import { makePlan } from '../../pipeline/plan.ts';

const NAME = 'ahead';
/** Edits often come in a row. */
const QUIET_MS = 1500;
const POLL_MS = 100;
/** How often the tree is compared with the planned one. */
const LOOK_MS = 1000;
const LONGEST_WAIT_MS = 5 * 60_000;
/** A run that is ended loses its execution records, so each is kept short. */
const FILES_AT_ONCE = 24;

type Asked = Pick<Question, 'conversation' | 'work'> & { tree: TreeId };

const isAhead = ({ kind, name }: Present): boolean => kind === 'check' && name === NAME;

export function workAhead(repository: Repository, asked: Asked): Promise<void> {
  const { dir } = repository.store;
  for (const earlier of allPresent(dir).filter(isAhead)) dismiss(dir, earlier);
  return whilePresent(dir, { kind: 'check', name: NAME }, (presence) => new Ahead(repository, presence, asked).run());
}

class Ahead {
  private readonly startedAt = Date.now();
  private lookedAt = 0;

  constructor(
    private readonly repository: Repository,
    private readonly presence: Presence,
    private readonly asked: Asked,
  ) {}

  async run(): Promise<void> {
    const { repository, presence } = this;
    const { tree, ...whose } = this.asked;
    while (Date.now() - this.startedAt < QUIET_MS && !presence.isDismissed) await sleep(POLL_MS);
    if (!(await this.waitForTurn())) return;
    const inspection = await inspect(repository, { ...whose, cwd: repository.root, mode: 'final', forReading: true });
    if (inspection.change.subject.id !== tree || inspection.change.lender) return;
    const main = new Set(inspection.analysis.model.projects.flatMap(({ commands }) => commands.map(({ id }) => id)));
    const requests = (await makePlan(inspection)).checks
      .filter((check) => mayRunAhead(check, main))
      .map((check): RunRequest => ({ check, key: check.key, files: check.files }));

    const results = new ResultCache(repository, 'final', true);
    const run = new CheckRun(inspection, results, { presence, budgetMs: Infinity, cache: true, ahead: true });
    // A failure is left to the stop, which alone may say whose it is.
    const isDone = (request: RunRequest): boolean => Boolean(results.find(request) ?? results.peek(failedAheadKey(request.key)));
    while (await this.waitForTurn()) {
      run.collect();
      const lacking = requests.filter((request) => !isDone(request));
      if (lacking.length === 0) return;
      await run.start(lacking.slice(0, FILES_AT_ONCE));
      await run.wait(requests.length - lacking.length, requests.length);
    }
    // A final check takes over what is running.
    if (!this.otherChecks().some(({ name }) => name === 'final')) run.cancel();
  }

  /** Waits while another check, or a test run of the agent's own, goes on. False once there is no point in going on. */
  private async waitForTurn(): Promise<boolean> {
    const { store } = this.repository;
    for (const since = Date.now(); Date.now() - since < LONGEST_WAIT_MS; await sleep(POLL_MS)) {
      const others = this.otherChecks();
      if (this.presence.isDismissed || others.some(({ name }) => name === 'final')) return false;
      const isBusy =
        others.length > 0 || store.jobs.aheadPausedAt() > this.startedAt || store.jobs.live().some(({ job }) => !job.ahead);
      if (!isBusy) return !this.hasTreeChanged();
      this.lookedAt = 0;
    }
    return false;
  }

  private otherChecks(): Present[] {
    return allPresent(this.repository.store.dir).filter((each) => each.kind === 'check' && !isAhead(each));
  }

  private hasTreeChanged(): boolean {
    if (Date.now() - this.lookedAt < LOOK_MS) return false;
    const { moved, appeared } = this.repository.trees.drift(this.asked.tree);
    this.lookedAt = Date.now();
    return moved.length + appeared.length > 0;
  }
}
