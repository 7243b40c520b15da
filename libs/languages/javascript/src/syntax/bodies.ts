// A file as nested function bodies, so that an edit can be placed in the innermost one that holds it.
import { digest } from '@oguard/util';
import { placeAt } from '../execution/spans.ts';
import { isNode, type Node, type Parsed } from './parse.ts';
import { bare } from './scope.ts';
import { isFunction } from './views.ts';

export interface Body {
  /** A digest of its text, less comments and the bodies inside it. A function's parameters belong to what surrounds it. */
  own: string;
  from: number;
  to: number;
  inner: Body[];
}

/** The way to a body: its position among its siblings, at each depth. */
export type Route = number[];

/** Each body, with the start of its function. */
function bodiesBelow(value: object, found: [Node, number][]): [Node, number][] {
  const body = isNode(value) && isFunction(value) ? value.body : undefined;
  for (const field in value) {
    const inner = (value as Node)[field];
    if (typeof inner !== 'object' || inner === null) continue;
    if (inner === body) found.push([inner as Node, (value as Node).start]);
    else bodiesBelow(inner, found);
  }
  return found;
}

export function bodiesOf({ result, source, lineAt }: Parsed, isPragma: (comment: string) => boolean): Body {
  // Only a comment that ends its line can be left out without joining two tokens.
  const comments = result.comments.filter(({ value, end }) => !isPragma(value) && /[\r\n]/.test(source[end] ?? '\n'));
  let next = 0;
  const textOf = (from: number, to: number): string => {
    let text = '';
    for (; next < comments.length && comments[next]!.end <= to; from = comments[next++]!.end)
      text += source.slice(from, comments[next]!.start).trimEnd();
    return text + source.slice(from, to);
  };
  // A minified file is one line, whose start must not be searched for again for each function.
  const starts = [0, ...Array.from(source.matchAll(/\n/g), (end) => end.index + 1)];
  const place = (offset: number): number => placeAt(lineAt(offset) - 1, offset - starts[lineAt(offset) - 1]!);
  const describe = (node: object, start: number, end: number, from = start): Body => {
    const [parts, inner]: [string[], Body[]] = [[], []];
    let at = start;
    for (const [body, head] of bodiesBelow(node, []).toSorted(([a], [b]) => a.start - b.start)) {
      parts.push(textOf(at, body.start));
      // A body that is nothing but another function has no token of its own, so only its head shows that it ran.
      inner.push(describe(body, body.start, body.end, isFunction(bare(body)!) ? head : body.start));
      at = body.end;
    }
    return { own: digest(parts, textOf(at, end)).slice(0, 12), from: place(from), to: place(end - 1), inner };
  };
  return describe(result.program, 0, source.length);
}

/** An empty route is a change outside every function. */
export function changedBodies(before: Body, after: Body): Route[] {
  if (before.own !== after.own) return [[]];
  return before.inner.flatMap((body, index) => changedBodies(body, after.inner[index]!).map((route) => [index, ...route]));
}
