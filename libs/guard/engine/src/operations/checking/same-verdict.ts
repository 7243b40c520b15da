// A settled fast verdict is kept with all that it rests on, and given again while none of that has changed.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { head, worktreeAround, worktreeState } from '@oguard/git';
import type { Verdict } from '@oguard/model';
import { buildId, callerEnvironment, pathWithin, stampOf, stateDirOf, watchReads } from '@oguard/os';
import { Store, type Repository } from '@oguard/store';
import { digest } from '@oguard/util';
import type { CheckRequest, Workings } from '../../pipeline/check.ts';
import { leave, summaryOf } from '../verdicts/history.ts';

interface Kept {
  verdict: Verdict;
  /** What git shows, and what people and commands have put into the store. */
  worktree: string;
  terms: string;
  evidence: string;
  /** The stamps of files that git does not answer for, such as installed packages and `.env`. */
  files: [path: string, stamp: string | undefined][];
}

const NAME = ['verdict', 'settled'] as const;
const surroundings = (): string => digest(buildId(), process.execPath, process.version, callerEnvironment());

const isPlain = ({
  mode,
  cache,
  base,
  contract,
  staged,
  commit,
  approved = [],
  conversation,
  since,
  shard,
  shards,
}: CheckRequest): boolean =>
  mode === 'fast' &&
  cache &&
  !staged &&
  approved.length === 0 &&
  !(base ?? contract ?? commit ?? conversation ?? since ?? shard ?? shards ?? process.env.NX_BASE);

/** Call it before a check, and what it returns with the check's outcome. */
export function keepIfSettled(
  { root, store, trees }: Repository,
  request: CheckRequest,
): (verdict: Verdict, workings: Workings) => void {
  store.memos.putAll(NAME[0], [], [NAME[1]]);
  if (!isPlain(request)) return () => {};
  const [reads, terms, { commit }] = [watchReads(), store.revisions().terms, head(root)];
  return (verdict, { plan, lasting }) => {
    // A doubt may clear with no trace in what was read, and a runtime input has to be asked again.
    const isSettled =
      verdict.complete &&
      !plan.impact.mayClear &&
      lasting &&
      plan.checks.every(({ command, builds }) =>
        [command, ...builds.map((build) => build.command)].every(({ inputs }) => inputs.commands.length === 0),
      );
    if (!isSettled) return;
    const [worktree, { evidence }] = [worktreeState(root), store.revisions()];
    if (!worktree?.includes(commit) || trees.worktree() !== verdict.tree || trees.hidesEdits) return;
    const checks = verdict.checks.map((check) => ({ ...check, cached: true }));
    // An agent mostly edits the same files again, and their stamps tell so sooner than git does.
    const likely = [trees.userIndex, ...verdict.impact.files.slice(0, 50).map((path) => join(root, path))];
    // The guard's own notes change as it works, and follow from the rest.
    const others = [...reads].filter(([path]) => !pathWithin(stateDirOf(root), path));
    const files: Kept['files'] = [...likely.map((path): Kept['files'][0] => [path, stampOf(path)]), ...others];
    const kept: Kept = {
      verdict: { ...verdict, checks, checks_run: 0, checks_cached: checks.length },
      worktree,
      terms,
      evidence,
      files,
    };
    if (files.every(([, stamp]) => stamp !== undefined)) store.memos.put(...NAME, surroundings(), kept);
  };
}

/** Undefined when a real check is needed, which also reports whatever went wrong here. */
export function sameVerdict(cwd: string): Verdict | undefined {
  const started = Date.now();
  try {
    const root = worktreeAround(cwd);
    if (root === undefined || process.env.GIT_INDEX_FILE || !existsSync(join(stateDirOf(root), 'state.db'))) return undefined;
    const store = new Store(stateDirOf(root), { setsAside: false });
    const kept = store.memos.get(...NAME, surroundings()) as Kept | undefined;
    const { terms, evidence } = store.revisions();
    if (
      kept?.terms !== terms ||
      kept.evidence !== evidence ||
      kept.files.some(([path, stamp]) => stampOf(path) !== stamp) ||
      kept.worktree !== worktreeState(root)
    )
      return undefined;
    const verdict = { ...kept.verdict, duration_ms: Date.now() - started };
    store.history.add(summaryOf(verdict));
    leave(root, verdict);
    return verdict;
  } catch {
    return undefined;
  }
}
