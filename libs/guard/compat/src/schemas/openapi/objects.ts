// Follows the references between OpenAPI's own objects: path items, parameters, bodies, responses.
import { reportUnresolved } from '../obstacles.ts';
import { follow, type Resolution, type Unresolved } from '../reading/references.ts';
import { Node } from '../reading/source.ts';
import type { Judge } from '../values/judge.ts';

export interface Exchange {
  judge: Judge;
  name: string;
  /** In a webhook or a callback, the provider sends the request and the consumer answers. */
  isFlipped: boolean;
}

/** Undefined when either cannot be followed. That is reported, unless both are the same reference. */
export function followBoth(judge: Judge, old: Node, now: Node): [Node, Node] | undefined {
  const [a, b] = [follow(old), follow(now)];
  if (a instanceof Node && b instanceof Node) return [a, b];
  isObscured(judge, [a], [b], now);
  return undefined;
}

/** Whether two lists differ in references that cannot be followed, so that what seems added or removed may not be. */
export function isObscured({ findings }: Judge, olds: Resolution[], news: Resolution[], at: Node): boolean {
  const [had, has] = [olds, news].map((all) => all.filter((one): one is Unresolved => !(one instanceof Node)));
  const fresh = has!.filter(({ target }) => !had!.some((one) => one.target === target));
  const [gone] = had!.filter(({ target }) => !has!.some((one) => one.target === target));
  for (const one of fresh) reportUnresolved(findings, one);
  if (gone && fresh.length === 0)
    findings.unknown(at, `the reference ${gone.at.text} cannot be followed, so what it stood for cannot be compared`);
  return fresh.length > 0 || gone !== undefined;
}

/** The entries of a map, which some authors put in a file of its own. */
export function entriesIn(map: Node): Node[] {
  const target = follow(map);
  return target instanceof Node ? target.children : [];
}

export const isExtension = ({ key }: Node): boolean => key!.startsWith('x-');
