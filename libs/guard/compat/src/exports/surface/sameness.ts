import { getOrInsert } from '@oguard/util';
import type ts from 'typescript';
import type { Outlines } from './outlines.ts';

interface Pair {
  before: ts.Symbol;
  now: ts.Symbol;
  changed: boolean;
  referrers: Pair[];
  /** Absent when its own text differs. */
  references?: Pair[];
}

export const withoutLayout = (text: string): string =>
  text.replace(/("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\*[^]*?\*\/|\/\/.*|[\s;,]/g, (_, quoted?: string) =>
    quoted ? `'${quoted.slice(1, -1)}'` : '',
  );

/** Tells by text alone which declarations cannot have changed, so that the checker is never asked for their types. */
export class Sameness {
  private readonly pairs = new Map<ts.Symbol, Map<ts.Symbol, Pair>>();

  constructor(
    private readonly before: Outlines,
    private readonly now: Outlines,
  ) {}

  /** The declaration reads the same, and so does everything that it names, however indirectly. */
  unchanged(before: ts.Symbol, now: ts.Symbol): boolean {
    const fresh: Pair[] = [];
    const pairOf = (a: ts.Symbol, b: ts.Symbol): Pair =>
      getOrInsert(
        getOrInsert(this.pairs, a, () => new Map()),
        b,
        () => {
          fresh.push({ before: a, now: b, changed: false, referrers: [] });
          return fresh.at(-1)!;
        },
      );
    const asked = pairOf(before, now);
    const changed = new Set<Pair>();
    for (const pair of fresh) {
      const [a, b] = [this.before.of(pair.before), this.now.of(pair.now)];
      if (a.text !== b.text || a.references.length !== b.references.length) changed.add(pair);
      else {
        pair.references = [];
        for (const [index, reference] of a.references.entries()) {
          const next = pairOf(reference, b.references[index]!);
          next.referrers.push(pair);
          pair.references.push(next);
          if (next.changed) changed.add(pair);
        }
      }
    }
    // References form cycles, so a change is spread only once all are known.
    for (const pair of changed) {
      pair.changed = true;
      for (const referrer of pair.referrers) changed.add(referrer);
    }
    return !asked.changed;
  }

  /** The one declaration, of this and all that it names, whose own text differs. Undefined unless there is just one. */
  culprit(before: ts.Symbol, now: ts.Symbol): ts.Symbol | undefined {
    if (this.unchanged(before, now)) return undefined;
    const reached = new Set([this.pairs.get(before)!.get(now)!]);
    for (const pair of reached) for (const next of pair.references ?? []) if (next.changed) reached.add(next);
    const [first, second] = [...reached].filter(({ references }) => !references);
    return second ? undefined : first?.before;
  }

  /** The declaration's own text differs, in more than comments and layout. */
  rewritten(before: ts.Symbol, now: ts.Symbol): boolean {
    const [a, b] = [this.before.of(before).text, this.now.of(now).text];
    return a !== b && withoutLayout(a) !== withoutLayout(b);
  }
}
