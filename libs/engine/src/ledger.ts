import type { Key, Mode, Result, Trial } from '@oguard/model';
import { absorb } from './absorb.ts';
import type { Repository } from './repository.ts';

/** The results that one check may rely on, and the trials that it found none for. */
export class Ledger {
  missing = new Map<Key, Trial>();
  /** Results from this moment on are this check's own. */
  readonly since: number;
  private readonly accepted = new Map<Key, Result>();

  constructor(
    private readonly repository: Repository,
    private readonly mode: Mode,
    private readonly cache: boolean,
  ) {
    const opened = Date.now();
    repository.store.transaction(() => absorb(repository));
    // A fast check takes what finished since the last one as news; any other trusts only what finishes from now on.
    this.since = mode === 'fast' && cache ? opened : Date.now() + 1;
  }

  ask(trial: Trial): Result | undefined {
    const result = this.accepted.get(trial.key) ?? this.stored(trial.key) ?? this.standInFor(trial);
    // A failure on a copy is a fact about that tree, which no edit can change.
    const lasting =
      result?.reuse === 'always' || (result?.reuse === 'fast' && (this.mode === 'fast' || trial.tree !== undefined));
    if (result && (result.finishedAt >= this.since || (lasting && this.cache))) {
      this.accepted.set(trial.key, result);
      return result;
    }
    this.missing.set(trial.key, trial);
    return undefined;
  }

  peek(key: Key): Result | undefined {
    return this.cache ? this.stored(key) : undefined;
  }

  isLasting(): boolean {
    return [...this.accepted.values()].every(({ reuse }) => reuse !== 'never');
  }

  private stored(key: Key): Result | undefined {
    const result = this.repository.store.results.get(key);
    return result?.warm && (this.mode === 'final' || !this.cache) ? undefined : result;
  }

  private standInFor({ key, check }: Trial): Result | undefined {
    const result = key === check.key && check.standIn ? this.peek(check.standIn) : undefined;
    return result?.status === 'passed' ? result : undefined;
  }
}
