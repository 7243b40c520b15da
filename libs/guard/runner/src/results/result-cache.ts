import type { Key, Mode, Result, RunRequest } from '@oguard/model';
import { isCi } from '@oguard/os';
import { isAsConfinedAs } from '@oguard/planner';
import type { Repository } from '@oguard/store';
import { absorb } from './absorb.ts';

interface Sharing {
  /** For a merge: the shards' results, which are never stored. */
  given?: [Key, Result][] | undefined;
  /** The other machines whose results count. One that an earlier policy trusted may no longer. */
  origins?: string[];
}

/**
 * Whether a result serves later checks. A failure on a copy is a fact about that tree, which no edit can change.
 * A repeat is tied to the run that it repeats, and is asked for only while that one counts.
 */
export const lasts = ({ reuse }: Result, request: RunRequest, mode: Mode): boolean =>
  reuse === 'always' || (reuse === 'fast' && (mode === 'fast' || request.tree !== undefined || request.repeat === true));

const hasChangedInput = ({ inputs }: Result, { check, tree }: RunRequest): boolean =>
  inputs !== undefined && check.changedInput?.(inputs, tree) !== undefined;

/** The stored results that one check may rely on. */
export class ResultCache {
  /** Results from this moment on are this check's own. */
  readonly since: number;
  private readonly accepted = new Map<Key, { request: RunRequest; result: Result }>();
  private readonly opened = Date.now();
  private readonly given: Map<Key, Result>;

  constructor(
    private readonly repository: Repository,
    private readonly mode: Mode,
    private readonly cache: boolean,
    private readonly sharing: Sharing = {},
  ) {
    this.given = new Map(sharing.given);
    repository.store.transaction(() => absorb(repository));
    // A fast check takes what finished since the last one as news; any other trusts only what finishes from now on.
    this.since = mode === 'fast' && cache ? this.opened : Date.now() + 1;
  }

  /** A result that was found once is the answer for the rest of the check. */
  find(request: RunRequest): Result | undefined {
    const result = this.accepted.get(request.key)?.result ?? this.given.get(request.key) ?? this.usable(request);
    if (result) this.accepted.set(request.key, { request, result });
    return result;
  }

  /** What is on record under a key, whether or not it may be reused. */
  peek(key: Key): Result | undefined {
    return this.given.get(key) ?? (this.cache ? this.stored(key) : undefined);
  }

  used(): { request: RunRequest; result: Result }[] {
    return [...this.accepted.values()];
  }

  /** Looking at each observed input also notes it among the files that the verdict rests on. */
  isLasting(): boolean {
    return this.used().every(({ request, result }) => result.reuse !== 'never' && !hasChangedInput(result, request));
  }

  private usable(request: RunRequest): Result | undefined {
    const result = this.stored(request.key) ?? this.standInFor(request);
    if (result && this.isStale(result, request)) return undefined;
    return result && (result.finishedAt >= this.since || (this.cache && lasts(result, request, this.mode))) ? result : undefined;
  }

  /** A run that ended during this check is its own, even if it changed what it read. */
  private isStale(result: Result, request: RunRequest): boolean {
    const isOwn = !result.from && result.span !== undefined && result.span[1] >= this.opened;
    return !isOwn && hasChangedInput(result, request);
  }

  private stored(key: Key): Result | undefined {
    const result = this.repository.store.results.get(key);
    if (result?.from)
      return this.cache && this.sharing.origins?.some((each) => [result.from, 'any'].includes(each)) ? result : undefined;
    if (result?.sandboxed && !isAsConfinedAs(result.sandboxed)) return undefined;
    if (result?.outsideCi && isCi() && !this.sharing.origins?.includes('any')) return undefined;
    return result?.warm && (this.mode === 'final' || !this.cache) ? undefined : result;
  }

  private standInFor({ key, check, subset }: RunRequest): Result | undefined {
    const standIn = key === check.key ? check.standIn : subset?.standIn;
    const result = standIn && this.peek(standIn);
    return result?.status === 'passed' ? result : undefined;
  }
}
