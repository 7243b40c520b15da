// Numbers are read as doubles, so the comparison takes two integers beyond 2^53 for equal if they round alike.
import type { Findings, Use } from './findings.ts';
import { reachOf } from './reading/reach.ts';
import { offsetOf, type Node, type Source } from './reading/source.ts';

const BOUND = /^(minimum|maximum|exclusiveMinimum|exclusiveMaximum|multipleOf)$/;
const LONG = /-?\d{16,}/g;

/** The long integers of a document's bounds and lists, each as it is written. */
function longIntegersOf(document: Source): Map<string, Node> {
  const found = new Map<string, Node>();
  const visit = (node: Node): void => {
    const { key = '', value, parent, source } = node;
    if (/^(examples?$|x-)/.test(key) && parent?.key !== 'properties') return;
    if (typeof value !== 'number') return node.children.forEach(visit);
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER || !(BOUND.test(key) || key === 'const' || parent?.key === 'enum')) return;
    const [written] = source.text.slice(offsetOf(node), offsetOf(node) + 100).match(LONG) ?? [];
    if (written && Number(written) === value) found.set(written, node);
  };
  for (const { text, root } of reachOf(document).sources) if (text.search(LONG) >= 0) visit(root);
  return found;
}

export function reportLongIntegers(findings: Findings, old: Source, now: Source, use: Use): void {
  const [had, has] = [longIntegersOf(old), longIntegersOf(now)];
  const byValue = (these: typeof had, those: typeof had): Map<unknown, string> =>
    new Map([...these].filter(([written]) => !those.has(written)).map(([written, { value }]) => [value, written]));
  const gone = byValue(had, has);
  for (const [value, is] of byValue(has, had)) {
    const [was, at] = [gone.get(value), has.get(is)!];
    if (was === undefined) continue;
    const sentence = `${was} became ${is}, and integers this long cannot be compared`;
    // A tool that rewrites the file often rounds the bounds of a 64-bit integer.
    if (BOUND.test(at.key!)) findings.add({ effect: 'suspected', at, was, is, sentence }, use);
    else findings.unknown(at, sentence);
  }
}
