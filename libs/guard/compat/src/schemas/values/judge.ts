// Turns what a schema no longer allows or promises into an effect, by how the schema is used.
import type { Effect, Findings, Role, Use } from '../findings.ts';
import { reportUnresolved } from '../obstacles.ts';
import { canonical } from '../reading/json.ts';
import { Sameness } from '../reading/sameness.ts';
import type { Node } from '../reading/source.ts';
import { textOf } from '../sentence.ts';
import { keywordsOf, typesOf, type Type } from './facets.ts';
import { Inclusion } from './inclusion.ts';
import { isInert } from './keywords.ts';
import type { Loss } from './loss.ts';
import { Shapes, type Alternative, type Dialect } from './shape.ts';

type Effects = Partial<Record<Loss['kind'], Effect>>;

const WRITTEN: Effects = { refused: 'breaking', required: 'breaking', closed: 'breaking' };

/** What a loss does when the old schema's values do not fit the new, and when the new one's do not fit the old. */
const EFFECTS: Record<Role, { narrowed: Effects; widened: Effects }> = {
  document: { narrowed: WRITTEN, widened: {} },
  request: { narrowed: { ...WRITTEN, undeclared: 'suspected', default: 'suspected' }, widened: {} },
  response: { narrowed: {}, widened: { refused: 'breaking', required: 'breaking', declared: 'breaking', closed: 'suspected' } },
  event: {
    narrowed: WRITTEN,
    widened: { refused: 'suspected', required: 'breaking', declared: 'breaking', closed: 'suspected' },
  },
};

const HIDDEN: Partial<Record<Role, string>> = { request: 'readOnly', response: 'writeOnly' };

/** Compares the schemas of one document with their earlier selves. */
export class Judge {
  private readonly shapes: Shapes;
  private readonly text = new Sameness();
  private readonly inclusions = new Map<string | undefined, Inclusion>();

  constructor(
    readonly findings: Findings,
    private readonly before: Dialect,
    private readonly after: Dialect,
  ) {
    this.shapes = new Shapes((node) => (node.isNew ? after : before));
  }

  compare(old: Node, now: Node, use: Use): void {
    const inclusion = this.inclusionFor(HIDDEN[use.role]);
    const { narrowed, widened } = EFFECTS[use.role];
    for (const [from, to, effects] of [[old, now, narrowed] as const, [now, old, widened] as const])
      for (const { loss, path } of inclusion.losses(inclusion.schemas([from], [to]))) this.report(loss, path, effects, use);
  }

  /** Which of a list and an object a schema says that it holds. */
  containersIn(schema: Node): Set<Type> {
    const described = this.shapes
      .of([schema])
      .filter((one) => ['type', 'items', 'properties'].some((key) => keywordsOf(one, key).length > 0));
    return new Set(described.flatMap(typesOf).filter((type) => type === 'array' || type === 'object'));
  }

  /** Whether numbers or booleans face a string with no constraint, which takes them all once they are written as text. */
  fitsAsText(values: Node, text: Node): boolean {
    const isPlain = (type: Type): boolean => type !== 'string' && type !== 'array' && type !== 'object';
    const isFree = (one: Alternative): boolean =>
      typesOf(one).join() === 'string' &&
      one.unresolved.length + one.deferred.length === 0 &&
      one.atoms.every(({ keys }) => keys.every((key) => isInert(key) || /^(type|default|\$ref)$/.test(key)));
    const [plain, free] = [this.shapes.of([values]), this.shapes.of([text])];
    const defaultOf = (all: Alternative[]): string =>
      all.flatMap((one) => keywordsOf(one, 'default').map(({ value }) => String(value))).join();
    return plain.every((one) => typesOf(one).every(isPlain)) && free.some(isFree) && defaultOf(plain) === defaultOf(free);
  }

  private inclusionFor(hides: string | undefined): Inclusion {
    const inclusion =
      this.inclusions.get(hides) ??
      new Inclusion(this.shapes, this.before === this.after ? this.text : undefined, hides, this.text);
    this.inclusions.set(hides, inclusion);
    return inclusion;
  }

  private report(loss: Loss, path: string, effects: Effects, use: Use): void {
    const isForward = loss.to.isNew;
    const at = isForward ? loss.to : loss.from;
    const shown = loss.shown ?? [canonical(loss.from.value), canonical(loss.to.value)];
    const [was, is] = isForward ? shown : [shown[1], shown[0]];
    const sentence = typeof loss.says === 'string' ? undefined : loss.says[isForward ? 0 : 1];
    if (loss.unresolved) return reportUnresolved(this.findings, loss.unresolved);
    if (loss.kind === 'unknown') return this.findings.unknown(at, textOf(sentence!));
    const effect = effects[loss.kind] ?? 'compatible';
    this.findings.add(
      {
        effect: loss.doubtful && effect === 'breaking' ? 'suspected' : effect,
        at,
        was,
        is,
        path,
        cause: loss.cause,
        ...(sentence ? { sentence } : { keyword: loss.says as string }),
      },
      use,
    );
  }
}
