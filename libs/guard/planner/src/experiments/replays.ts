// Plans the comparison of today's functions with another version of them.
import { isRunnable, oldPathOf } from '@oguard/drift';
import { addProbes, planReplay, type FileVersions, type ReplayPlan, type Sources } from '@oguard/javascript';
import type { ChangedFile, Replay } from '@oguard/model';
import { baseName, isCode, unique } from '@oguard/util';
import type { ChangeText } from '../plan.ts';

export interface PlannedReplay extends Pick<ReplayPlan, 'changed' | 'recorders'> {
  replay: Omit<Replay, 'aliases'>;
  /** The files in which the versions differ. */
  paths: string[];
  /** By path: its text with recorders, for a copy in which it has no probes. */
  recorded: Map<string, string>;
}

const MOST_FILES = 60;
const LONGEST_TEXT = 400_000;

/** The baseline against the change. */
export function replayOfChange(text: ChangeText): PlannedReplay {
  const { diff, testSide } = text;
  const isTable = ({ path }: ChangedFile): boolean =>
    path.endsWith('.json') && baseName(path) !== 'package.json' && sourcesOf(text).importersOf(path).length > 0;
  const isLoaded = (change: ChangedFile): boolean =>
    isCode(change.path) ? isRunnable(change) || change.status === 'deleted' || change.from !== undefined : isTable(change);
  const files = diff.work.filter((change) => isLoaded(change) && !testSide.has(change.path));
  return replayOf(
    text,
    files.map((change) => ({ path: change.path, oldPath: oldPathOf(change), before: diff.before(oldPathOf(change)) })),
    'refactor',
  );
}

/** One file with another text, against the same file as it is. */
export const replayOfEdit = (text: ChangeText, path: string, before: string): PlannedReplay =>
  replayOf(text, isCode(path) ? [{ path, oldPath: path, before }] : [], 'edit');

function sourcesOf({ diff }: ChangeText): Sources {
  const { graph } = diff.analysis;
  const isRead = (path: string): boolean => !/\.d\.[cm]?ts$/.test(path) && (isCode(path) || path.endsWith('.json'));
  return {
    read: (path) => [diff.now(path)].find((text) => text !== undefined && text.length <= LONGEST_TEXT),
    importersOf: (path) => graph.importersOf(path).filter((each) => isRead(each) && !graph.isTestSide(each)),
    leadsTo: (from, specifier) =>
      (graph.modules.get(from)?.links ?? []).flatMap((link) => (link.specifier === specifier ? link.files.filter(isRead) : [])),
  };
}

function replayOf(text: ChangeText, files: FileVersions[], purpose: 'refactor' | 'edit'): PlannedReplay {
  const { diff } = text;
  const { changed, recorders, subjects, ...plan } = planReplay(sourcesOf(text), files.slice(0, MOST_FILES), purpose);
  const recorded = new Map<string, string>();
  for (const [path, wraps] of recorders) {
    const file = addProbes(path, diff.now(path)!, new Set(), () => 0, wraps);
    if (file) recorded.set(path, file.text);
    else recorders.delete(path);
  }
  const paths = files.map(({ path }) => path);
  const now = Object.fromEntries(unique([...paths, ...recorded.keys()]).map((path) => [path, diff.now(path) ?? null]));
  const before = Object.fromEntries([
    ...paths.map((path) => [path, null] as const),
    ...files.map(({ oldPath, before: old }) => [oldPath, old ?? null] as const),
  ]);
  return { replay: { ...plan, subjects, before, now }, changed, recorders, recorded, paths };
}
