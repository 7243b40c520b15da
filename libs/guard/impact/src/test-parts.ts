// Which tests of a file have to run, given the parts of it that reach a change.
import { overlaps } from '@oguard/javascript';
import type { PartLink, Subset, TestParts } from '@oguard/model';

/** The parts of a recorded run that met a change, and the changed bodies, as they lie today, that they entered. */
export interface PartsReached {
  parts: bigint;
  bodies: Subset['bodies'];
}

/** What later tests may take together, if all that links them to a chosen one is an object which both use. */
const LOOSE_MS = 150;

const partsIn = (set: string): bigint => BigInt(`0x${set}`);

/** The parts that ran anything in some stretches of the files as they were recorded. */
export const partsRunning = ({ ran }: TestParts, stretches: Subset['bodies']): bigint =>
  stretches
    .flatMap(({ path, from, to }) => Object.entries(ran[path] ?? {}).filter(([, spans]) => overlaps(spans, from, to)))
    .reduce((parts, [set]) => parts | partsIn(set), 0n);

const afterFirstOf = (parts: bigint): bigint => (parts === 0n ? 0n : -2n * (parts & -parts));
const beforeLastOf = (parts: bigint): bigint => (parts === 0n ? 0n : (1n << BigInt(parts.toString(2).length - 1)) - 1n);

/** The positions of the parts to run. Undefined where that is the whole file. */
export function partsToRun({ list, shared, links }: TestParts, reaching: bigint): number[] | undefined {
  if (reaching === 0n || reaching & partsIn(shared)) return undefined;
  const ofKind = (...kinds: PartLink['kind'][]): [from: bigint, to: bigint][] =>
    links.filter(({ kind }) => kinds.includes(kind)).map(({ from, to }) => [partsIn(from), partsIn(to)]);
  const later = (pairs: [bigint, bigint][], given: bigint): bigint =>
    pairs.reduce((found, [from, to]) => found | (to & afterFirstOf(given & from)), 0n);
  const earlier = (pairs: [bigint, bigint][], given: bigint): bigint =>
    pairs.reduce((found, [from, to]) => found | (from & beforeLastOf(given & to)), 0n);
  const closure = (first: bigint, step: (given: bigint) => bigint): bigint =>
    (first | step(first)) === first ? first : closure(first | step(first), step);
  const positions = (parts: bigint): number[] => list.flatMap((_, index) => (parts & (1n << BigInt(index)) ? [index] : []));

  const [timers, values, variables] = [ofKind('timer'), ofKind('variable', 'memo'), ofKind('variable')];
  // What ran in a part may be an earlier one's work, and its own work may go on in a later one.
  const working = reaching | earlier(timers, reaching) | later(timers, reaching);
  let chosen = closure(working, (given) => later(values, given));
  let spareMs = LOOSE_MS;
  for (const index of positions(later(ofKind('object'), chosen) & ~chosen).toSorted((a, b) => list[a]!.ms - list[b]!.ms))
    if ((spareMs -= list[index]!.ms) >= 0) chosen |= 1n << BigInt(index);
  // A test fails without the one that sets its variables.
  const run = positions(closure(chosen, (given) => earlier(variables, given)));
  return run.length < list.length - 1 ? run : undefined;
}
