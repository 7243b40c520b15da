import { isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments, type YAMLMap } from 'yaml';
import { unreadable, type Parsed } from './parsed.ts';

/** How many values aliases may add to a file. */
const MOST_REPEATED = 1_000_000;

interface Item {
  value: unknown;
  /** The number of values in it, with aliases written out. */
  size: number;
  entries?: Map<string, { offset: number; item: Item }>;
}

class Fault extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

export function parseYaml(text: string): Parsed {
  const documents = parseAllDocuments(text, { prettyErrors: false, uniqueKeys: false, merge: false, schema: 'core' });
  const [error] = documents.flatMap((document) => document.errors);
  if (error) return unreadable(error.pos[0], `not valid YAML: ${error.message}`);
  const [first, second] = documents.map(({ contents }) => contents).filter((node) => !isScalar(node) || node.value !== null);
  if (second) return unreadable(startOf(second), 'it holds more than one YAML document');
  try {
    const root = new Builder(text.length + MOST_REPEATED).build(first);
    return { value: root.value, repeats: true, offsetOf: (steps) => locate(root, startOf(first), steps) };
  } catch (thrown) {
    if (thrown instanceof Fault) return unreadable(thrown.offset, thrown.message);
    throw thrown;
  }
}

/** The library's own conversion forgets where a merged or aliased value was written, and repeats its work for each merge. */
class Builder {
  private readonly anchors = new Map<string, Item>();

  constructor(private readonly mostValues: number) {}

  build(node: unknown): Item {
    if (isAlias(node)) {
      const target = this.anchors.get(node.source);
      if (!target) throw new Fault(startOf(node), `the alias *${node.source} has no finished anchor before it`);
      return target;
    }
    const item = isMap(node)
      ? this.map(node)
      : isSeq(node)
        ? this.list(node.items)
        : { value: isScalar(node) ? node.value : null, size: 1 };
    if (item.size > this.mostValues) throw new Fault(startOf(node), 'its aliases expand too far');
    if (isNode(node) && node.anchor) this.anchors.set(node.anchor, item);
    return item;
  }

  private list(nodes: unknown[]): Item {
    const entries = new Map(nodes.map((node, index) => [String(index), { offset: startOf(node), item: this.build(node) }]));
    return { value: [...entries.values()].map(({ item }) => item.value), size: sizeOf(entries), entries };
  }

  private map(node: YAMLMap): Item {
    const entries: Item['entries'] = new Map();
    const merged: Item[] = [];
    for (const pair of node.items) {
      const key = String(this.build(pair.key).value);
      const item = this.build(pair.value);
      if (key === '<<') merged.push(...(Array.isArray(item.value) ? [...item.entries!.values()].map((one) => one.item) : [item]));
      else if (entries.has(key)) throw new Fault(startOf(pair.key), `not valid YAML: the key ${key} appears twice`);
      else entries.set(key, { offset: startOf(pair.key), item });
    }
    for (const [key, entry] of merged.flatMap((item) => [...(item.entries ?? [])]))
      if (!entries.has(key)) entries.set(key, entry);
    return {
      value: Object.fromEntries([...entries].map(([key, { item }]) => [key, item.value])),
      size: sizeOf(entries),
      entries,
    };
  }
}

const sizeOf = (entries: NonNullable<Item['entries']>): number =>
  [...entries.values()].reduce((sum, { item }) => sum + item.size, 1);

function locate(item: Item, offset: number, [step, ...rest]: string[]): number {
  const entry = step === undefined ? undefined : item.entries?.get(step);
  return entry ? locate(entry.item, entry.offset, rest) : offset;
}
