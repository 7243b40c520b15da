// Where test files share a process, a module may keep a result that it worked out for one, and hand it to the next.
import type { Executed, ExecutedFile } from '@oguard/model';
import { unique } from '@oguard/util';
import type { SharedVariable } from './shared-variables.ts';
import { joinSpans, overlaps } from './spans.ts';

const ranAt = ({ spans }: ExecutedFile, path: string, places: number[] | undefined): boolean =>
  spans[path] !== undefined && (places?.some((place) => overlaps(spans[path]!, place, place)) ?? true);

/** The records of those `tests` that may have been handed such a result, with all that ran in the files which made it. */
export function withKeptResults(tests: string[], executed: Executed, memosOf: (path: string) => SharedVariable[]): Executed {
  const widened: Executed = {};
  for (const [place, test] of [...tests.entries()].slice(1)) {
    const own = executed[test]!;
    const used = Object.keys(own.spans).flatMap((path) =>
      memosOf(path).flatMap(({ reads, writes }) => (ranAt(own, path, reads) ? { path, writes } : [])),
    );
    const makers = tests
      .slice(0, place)
      .filter((earlier) => used.some(({ path, writes }) => ranAt(executed[earlier]!, path, writes)))
      .map((earlier) => widened[earlier] ?? executed[earlier]!);
    if (makers.length === 0) continue;
    const all = [own, ...makers];
    const paths = unique(all.flatMap(({ spans }) => Object.keys(spans)));
    const spans = paths.map((path) => [path, joinSpans(all.flatMap((each) => each.spans[path] ?? []))] as const);
    widened[test] = { ...own, spans: Object.fromEntries(spans), detail: { ...own.detail, parts: undefined } };
  }
  return widened;
}
