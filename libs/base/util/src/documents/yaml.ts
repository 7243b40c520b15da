// Reads YAML with the position of each key, under limits on depth and on aliases.
import { Composer, isAlias, isMap, isNode, isScalar, isSeq, Lexer, Parser, type CST, type Scalar, type YAMLMap } from 'yaml';
import { DEEPEST_DOCUMENT, TOO_DEEP } from './depth.ts';
import { unreadable, type FaultKind, type Parsed } from './parsed.ts';

/** How many values aliases may add to a file. */
const MOST_REPEATED = 1_000_000;
/** Text counts as one more value for each so many characters. */
const TEXT_PER_VALUE = 100;

interface Item {
  value: unknown;
  /** The number of values in it, with aliases written out. */
  size: number;
  depth: number;
  entries?: Map<string, { offset: number; item: Item }>;
}

class Fault extends Error {
  constructor(
    readonly kind: FaultKind,
    readonly offset: number,
    message: string,
    readonly advice?: string,
  ) {
    super(message);
  }
}

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

/** `asText` keeps a number as it was written, since `0123456` may be a commit. */
export function parseYaml(text: string, asText = false): Parsed {
  try {
    const composer = new Composer({ uniqueKeys: false, merge: false, schema: 'core', logLevel: 'error' });
    const documents = [...composer.compose(tokensOf(text.replace(/\r(?!\n)/g, '\n')))];
    const [error] = documents.flatMap((document) => document.errors);
    if (error) return unreadable('syntax', error.pos[0], `not valid YAML: ${error.message}`);
    const [first, second] = documents.map(({ contents }) => contents).filter((node) => !isScalar(node) || node.value !== null);
    if (second) return unreadable('unsupported', startOf(second), 'it holds more than one YAML document');
    const root = new Builder(asText).build(first);
    return { value: root.value, repeats: true, offsetOf: (steps) => locate(root, startOf(first), steps) };
  } catch (thrown) {
    if (thrown instanceof Fault) return unreadable(thrown.kind, thrown.offset, thrown.message, thrown.advice);
    throw thrown;
  }
}

/** Checks the depth while parsing, since the library can abort the whole process if it runs out of stack. */
function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The document and a scalar are on the stack too.
    if (parser.stack.length > DEEPEST_DOCUMENT + 2) throw new Fault('too-deep', parser.offset - 1, TOO_DEEP);
  }
  yield* parser.end();
}

/** The library's own conversion forgets where a merged or aliased value was written, and repeats its work for each merge. */
class Builder {
  private readonly anchors = new Map<string, Item>();
  private repeated = 0;

  constructor(private readonly asText: boolean) {}

  build(node: unknown): Item {
    if (isAlias(node)) return this.alias(node.source, startOf(node));
    const item = isMap(node) ? this.map(node) : isSeq(node) ? this.list(node.items) : this.scalar(node as Scalar | null);
    if (item.depth > DEEPEST_DOCUMENT) throw new Fault('too-deep', startOf(node), TOO_DEEP);
    if (isNode(node) && node.anchor) this.anchors.set(node.anchor, item);
    return item;
  }

  private alias(name: string, offset: number): Item {
    const target = this.anchors.get(name);
    if (!target)
      throw new Fault(
        'unsupported',
        offset,
        `*${name} is read as a YAML alias`,
        'Put quotes around a value that starts with a star, or finish its anchor before it.',
      );
    this.repeated += target.size;
    if (this.repeated > MOST_REPEATED)
      throw new Fault(
        'unsupported',
        offset,
        'its aliases repeat more than a million values',
        'Use fewer aliases inside other aliases.',
      );
    return target;
  }

  private scalar(node: Scalar | null | undefined): Item {
    const { value = null, source = '', tag } = node ?? {};
    if (this.asText && source === '' && tag?.startsWith('!'))
      throw new Fault(
        'unsupported',
        startOf(node),
        `${tag} is read as a YAML tag`,
        'Put quotes around a value that starts with !.',
      );
    return {
      value: this.asText && typeof value === 'number' ? source : value,
      size: 1 + source.length / TEXT_PER_VALUE,
      depth: 0,
    };
  }

  private list(nodes: unknown[]): Item {
    const entries = new Map(nodes.map((node, index) => [String(index), { offset: startOf(node), item: this.build(node) }]));
    return holding(
      entries,
      [...entries.values()].map(({ item }) => item.value),
    );
  }

  private map(node: YAMLMap): Item {
    const entries: Item['entries'] = new Map();
    const merged: Item[] = [];
    for (const pair of node.items) {
      const key = String(this.build(pair.key).value);
      const item = this.build(pair.value);
      if (key === '<<') merged.push(...(Array.isArray(item.value) ? [...item.entries!.values()].map((one) => one.item) : [item]));
      else if (entries.has(key)) throw new Fault('syntax', startOf(pair.key), `not valid YAML: the key ${key} appears twice`);
      else entries.set(key, { offset: startOf(pair.key), item });
    }
    for (const [key, entry] of merged.flatMap((item) => [...(item.entries ?? [])]))
      if (!entries.has(key)) entries.set(key, entry);
    return holding(entries, Object.fromEntries([...entries].map(([key, { item }]) => [key, item.value])));
  }
}

function holding(entries: NonNullable<Item['entries']>, value: unknown): Item {
  const whole = { value, size: 1, depth: 1, entries };
  for (const { item } of entries.values()) {
    whole.size += item.size;
    whole.depth = Math.max(whole.depth, item.depth + 1);
  }
  return whole;
}

function locate(item: Item, offset: number, [step, ...rest]: string[]): number {
  const entry = step === undefined ? undefined : item.entries?.get(step);
  return entry ? locate(entry.item, entry.offset, rest) : offset;
}
