// What each part of a test file ran, and how one part may act on another.
import type { PartLink, TestParts } from '@oguard/model';
import { groupBy } from '@oguard/util';
import type { Captured } from './capture.ts';
import type { SharedVariable } from './shared-variables.ts';
import { encodeSpans } from './spans.ts';
import { bitsOf, partsAt, type Stretch } from './stretches.ts';
import type { CapturedPart } from './timeline.ts';

/** The stretches of each script of each file. */
type Files = Map<string, Stretch[][]>;

/** The first part holds no test. */
const withoutFirst = (parts: bigint): bigint => parts & ~1n;

/** Undefined where the tests did not run once each and in their order, as when they are shuffled or retried. */
export function partsOf(
  { titles, parts }: NonNullable<Captured['split']>,
  hasSharedHooks: boolean,
  sources: Files,
  testCode: Files,
  variablesOf: (path: string, isOfTests: boolean) => SharedVariable[],
): TestParts | undefined {
  const ids = parts.flatMap(({ tests }) => tests);
  if (ids.some((id, index) => index > 0 && id <= ids[index - 1]!)) return undefined;
  const where = (holds: (part: CapturedPart) => unknown): bigint =>
    bitsOf(parts.flatMap((part, index) => (holds(part) ? [index] : [])));
  const shared = 1n | where(({ loadsModule, crossesSuites }) => loadsModule ?? (crossesSuites && hasSharedHooks));
  const all = where(() => true);

  const links = new Map<string, PartLink>();
  const link = (kind: PartLink['kind'], writers: bigint, readers: bigint): void => {
    // V8 does not say whether the first tests ran a function again that had run before them.
    const [from, to] = [withoutFirst(kind === 'memo' && writers & 1n ? writers | 2n : writers), withoutFirst(readers)];
    const earliest = from & -from;
    if (from !== 0n && to >= 2n * earliest) links.set(`${kind} ${from} ${to}`, { kind, from: hex(from), to: hex(to) });
  };
  parts.forEach(({ guests }, index) => link('timer', bitsOf(guests), bitsOf([index])));
  for (const [path, scripts] of [...sources, ...testCode]) {
    if (scripts.flat().every((stretch) => withoutFirst(stretch.parts) === 0n)) continue;
    const partsOfAll = (places: number[] | undefined): bigint =>
      places?.reduce((bits, place) => bits | partsAt(scripts, place), 0n) ?? all;
    // A variable that only a test's own calls create goes with that test.
    for (const { kind, declared, writes, reads } of variablesOf(path, testCode.has(path)))
      if (declared === undefined || partsAt(scripts, declared) & shared) link(kind, partsOfAll(writes), partsOfAll(reads));
  }

  return {
    titles,
    list: parts.map(({ tests, ms }) => ({ tests, ms: Math.round(ms) })),
    shared: hex(shared),
    ran: Object.fromEntries(Array.from(sources, ([path, scripts]) => [path, byParts(scripts.flat(), shared)])),
    links: [...links.values()],
  };
}

const hex = (parts: bigint): string => parts.toString(16);

/** Once a stretch counts for the whole file, it does not matter who else ran it. */
function byParts(stretches: Stretch[], shared: bigint): Record<string, string> {
  const groups = groupBy(
    stretches.filter(({ parts }) => parts !== 0n),
    ({ parts }) => hex(parts & shared ? 1n : parts),
  );
  return Object.fromEntries(Array.from(groups, ([parts, group]) => [parts, encodeSpans(group.map(({ span }) => span))]));
}
