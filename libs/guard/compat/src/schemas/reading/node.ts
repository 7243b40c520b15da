import type { Source } from './source.ts';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Text that is the same for equal JSON values. */
export const canonical = (value: unknown): string =>
  (typeof value === 'object' ? JSON.stringify(value, sorted) : JSON.stringify(value)) ?? 'absent';

const sorted = (_key: string, inner: unknown): unknown =>
  isObject(inner) ? Object.fromEntries(Object.entries(inner).toSorted(([a], [b]) => (a < b ? -1 : 1))) : inner;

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
