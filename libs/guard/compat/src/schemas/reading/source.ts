// A state of the repository holds parsed files, a file holds places, and each place knows its file.
import { lineFinder, parseJsonDocument, parseYaml, type Parsed } from '@oguard/util';
import type { Files, Side } from '../files.ts';

let made = 0;

/** A place in a file. There is one object for each, and one for a place that holds nothing, so that absence has a pointer. */
export class Node {
  readonly id = made++;
  private inner: Map<string, Node> | undefined;

  constructor(
    readonly source: Source,
    readonly value: unknown,
    readonly parent?: Node,
    /** Undefined for a root, and for a stand-in, which is reported at its parent's place. */
    readonly key?: string,
  ) {}

  get exists(): boolean {
    return this.value !== undefined;
  }

  get isNew(): boolean {
    return this.source.state.side === 'after';
  }

  get text(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  get keys(): string[] {
    return typeof this.value === 'object' && this.value !== null ? Object.keys(this.value) : [];
  }

  get children(): Node[] {
    return this.keys.map((key) => this.at(key));
  }

  get steps(): string[] {
    return this.parent ? [...this.parent.steps, ...(this.key === undefined ? [] : [this.key])] : [];
  }

  get pointer(): string {
    return this.steps.map((step) => `/${step.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
  }

  get(key: string): unknown {
    const { value } = this;
    return typeof value === 'object' && value !== null && Object.hasOwn(value, key)
      ? (value as Record<string, unknown>)[key]
      : undefined;
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  at(key: string): Node {
    const isStandIn = this.parent !== undefined && this.key === undefined;
    return this.child(`/${key}`, this.get(key), isStandIn ? undefined : key);
  }

  /** A schema that says what this place means, such as `{ required: [...] }` for a list of dependencies. */
  standIn(value: unknown): Node {
    return this.child(JSON.stringify(value), value, undefined);
  }

  private child(name: string, value: unknown, key: string | undefined): Node {
    this.inner ??= new Map();
    let node = this.inner.get(name);
    if (!node) this.inner.set(name, (node = new Node(this.source, value, this, key)));
    return node;
  }
}

/** One parsed file of one state. */
export class Source {
  readonly root: Node;
  readonly lineAt: (offset: number) => number;

  constructor(
    readonly state: State,
    readonly path: string,
    readonly text: string,
    readonly parsed: Parsed,
  ) {
    this.root = new Node(this, parsed.value);
    this.lineAt = lineFinder(text);
  }
}

export const offsetOf = (node: Node): number => node.source.parsed.offsetOf(node.steps);

/** For a place that holds nothing, the line of its nearest parent. */
export const lineOf = (node: Node): number => node.source.lineAt(offsetOf(node));

/** The repository before or after the change. */
export class State {
  private readonly sources = new Map<string, Source | undefined>();

  constructor(
    readonly side: Side,
    readonly files: Files,
    /** Lends what it has parsed of the files that did not change. */
    private readonly other?: State,
  ) {}

  source(path: string): Source | undefined {
    if (!this.sources.has(path)) {
      const text = this.files.text(this.side, path);
      const lent = this.files.changed.has(path) ? undefined : this.other?.source(path)?.parsed;
      this.sources.set(path, text === undefined ? undefined : new Source(this, path, text, lent ?? parse(path, text)));
    }
    return this.sources.get(path);
  }
}

function parse(path: string, text: string): Parsed {
  if (/\.jsonc?$/i.test(path)) return parseJsonDocument(text, /c$/i.test(path));
  const json = /^\s*\{/.test(text) ? parseJsonDocument(text, false) : undefined;
  return json && !json.fault ? json : parseYaml(text);
}
