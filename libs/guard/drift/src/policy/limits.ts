// Applies the policy's limits on the size of a change.
import type { Observation, Provision } from '@oguard/model';
import { isOtherLockfile } from '@oguard/registry';
import { counted, isInside, listed, matcher } from '@oguard/util';
import type { Diff } from '../diff.ts';

const GENERATED_NAME =
  /(^|\/)(dist|generated|__generated__|__snapshots__)\/|[._-](gen|generated|min|pb)\.\w+$|\.(snap|snapshot|map)$/;
const GENERATED_HEADER = /@generated|\bdo not edit\b|\b(auto-?|automatically )generated\b/i;

/** Whether a tool wrote a changed file, going by its name, its first lines or the baseline's `.gitattributes`. */
export function generatedFiles(diff: Pick<Diff, 'before' | 'now'>): (path: string) => boolean {
  let marked: ((path: string) => boolean) | undefined;
  const attributes = (): string[] =>
    Array.from(
      (diff.before('.gitattributes') ?? '').matchAll(/^([^#\s]\S*)\s.*(?<![-!])linguist-generated(?!=false)/gm),
      ([, glob]) => (glob!.includes('/') ? glob! : `**/${glob}`),
    );
  // A header that this change put on an old file does not make it generated.
  return (path) =>
    GENERATED_NAME.test(path) ||
    GENERATED_HEADER.test((diff.before(path) ?? diff.now(path) ?? '').slice(0, 400)) ||
    (marked ??= matcher(attributes()))(path);
}

export function exceededLimits(diff: Diff, limits: Provision<'limit'>[], isGenerated: (path: string) => boolean): Observation[] {
  return limits.flatMap((limit): Observation[] => {
    const { id, most, from } = limit;
    const counting = diff.work
      .filter(
        ({ path, role }) => role !== 'lockfile' && !isOtherLockfile(path) && isInside(path, from.folder) && !isGenerated(path),
      )
      .toSorted((a, b) => b.changedLines - a.changedLines);
    const [unit, size] =
      id === 'changed_files'
        ? ['file', counting.length]
        : ['line', counting.reduce((sum, change) => sum + change.changedLines, 0)];
    if (size <= most) return [];
    return [
      {
        kind: 'too-large',
        identity: `${from.folder} ${id}`,
        file: counting[0]!.path,
        line: counting[0]!.line,
        message: `The change has ${counted(size, `changed ${unit}`)}, and the limit is ${most}.`,
        evidence: `Limit: ${from.file}:${from.line}. Largest: ${listed(counting.map(({ path, changedLines }) => `${path} (${changedLines})`))}`,
      },
    ];
  });
}
