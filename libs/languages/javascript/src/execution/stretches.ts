// Carries what V8 said of a transformed script over to its source file.
import type { FunctionRun } from './capture.ts';
import { encodeSpans, type Span } from './spans.ts';
import type { Tokens } from './tokens.ts';

/** Neighbouring tokens of a source file that the same parts ran. No parts means that they never ran. */
export interface Stretch {
  span: Span;
  parts: bigint;
}

export const bitsOf = (parts: number[]): bigint => parts.reduce((bits, part) => bits | (1n << BigInt(part)), 0n);

/** In the order of the source. Undefined when the script was loaded before its test began. */
export function stretchesOf(functions: FunctionRun[], { places, offsets }: Tokens): Stretch[] | undefined {
  const [top] = functions;
  if (top?.[0] !== 0 || top[2].length === 0) return undefined;
  const sets: bigint[] = [];
  const setAt = new Uint16Array(top[1]);
  for (const [start, end, parts] of functions) {
    const bits = bitsOf(parts);
    if (!sets.includes(bits)) sets.push(bits);
    setAt.fill(sets.indexOf(bits), start, end);
  }
  const stretches: Stretch[] = [];
  let open = -1;
  places.forEach((place, index) => {
    const set = setAt[offsets[index]!] ?? 0;
    if (set === open) stretches.at(-1)!.span[1] = place;
    else stretches.push({ span: [place, place], parts: sets[set]! });
    open = set;
  });
  return stretches;
}

/** The stretches of all the scripts of one source file that ran, or those that did not. Neighbours are joined. */
export function spansWhere(scripts: Stretch[][], ran: boolean): string {
  const spans: Span[] = [];
  for (const stretches of scripts) {
    let open: Span | undefined;
    for (const { span, parts } of stretches) {
      if ((parts !== 0n) !== ran) open = undefined;
      else if (open) open[1] = span[1];
      else spans.push((open = [...span]));
    }
  }
  return encodeSpans(spans);
}

/** The parts that ran the code at a place. */
export const partsAt = (scripts: Stretch[][], place: number): bigint =>
  scripts.reduce((bits, stretches) => bits | (stretches.findLast(({ span }) => span[0] <= place)?.parts ?? 0n), 0n);
