// The probes of one file as they are found, with the text that each adds.
import type { Block, ProbedFunction, ProbedLine, BreakSite, SiteKind } from '@oguard/model';
import { getOrInsert } from '@oguard/util';
import { statementStart, type Node, type Parsed } from '../syntax/parse.ts';
import { excusedRanges } from './excused-code.ts';
import type { Wrap } from './wraps.ts';

/** A function around the code at hand. It gets a probe only once changed code is found in it. */
export interface FunctionPlace {
  node: Node;
  name: string | undefined;
  outer: FunctionPlace | undefined;
  mayBeEmptied: boolean;
  id?: number;
}

/** A statement or an arm around the code at hand. It too gets its probe on first need. */
export interface BlockPlace {
  node: Node;
  /** `lone`: a statement that is not in a list, such as the body of an `if` with no braces. */
  form: 'listed' | 'lone' | 'arm';
  owner: FunctionPlace | undefined;
  isMinor: boolean;
  id?: number;
}

const MOST_SITES_ON_LINE = 3;
/** A test that something does not happen can notice only a condition, so there is more room for those. */
const MOST_WITH_CONDITIONS = 6;

/** The text around a site. `__og` is true when a break stands in for what follows, and `__ogv` sees and may change a value. */
const AROUND: Record<Exclude<SiteKind, 'body'>, (id: number) => [string, string]> = {
  value: (id) => [` __ogv(${id}, __og(${id}) || (`, '))'],
  condition: (id) => [` __ogv(${id}, !!(__og(${id}) || (`, ')))'],
  loop: (id) => AROUND.condition(id),
  element: (id) => [`{__ogv(${id}, __og(${id}) || (`, '))}'],
  statement: (id) => [`if (!__og(${id})) {`, '}'],
};

export class ProbeList {
  readonly blocks: Block[] = [];
  readonly functions: ProbedFunction[] = [];
  readonly sites: BreakSite[] = [];
  readonly wraps: Wrap[] = [];
  private readonly byLine = new Map<number, ProbedLine>();
  private readonly excused: ReturnType<typeof excusedRanges>;

  constructor(
    private readonly parsed: Parsed,
    readonly nextId: () => number,
  ) {
    this.excused = excusedRanges(parsed);
  }

  get lines(): ProbedLine[] {
    return [...this.byLine.values()].toSorted((a, b) => a.line - b.line);
  }

  /** Notes that a changed line holds code of this block. */
  addLine(line: number, block: BlockPlace): ProbedLine {
    const id = this.blockId(block, line);
    const entry = getOrInsert(this.byLine, line, () => ({ line, blocks: [], sites: [] }));
    if (!entry.blocks.includes(id)) entry.blocks.push(id);
    return entry;
  }

  addSite(line: number, block: BlockPlace, node: Node, kind: keyof typeof AROUND, prefix?: string): void {
    const { sites } = this.addLine(line, block);
    if (sites.length >= (kind === 'condition' ? MOST_WITH_CONDITIONS : MOST_SITES_ON_LINE)) return;
    const id = this.nextId();
    const [open, close] = AROUND[kind](id);
    const replacement = kind === 'element' ? '{null}' : undefined;
    sites.push(id);
    this.sites.push({ ...this.siteAt(id, node), kind, line, prefix, replacement, owner: block.owner?.id });
    this.wrap(node, (prefix ?? '') + open, close);
  }

  private blockId(block: BlockPlace, line: number): number {
    if (block.id !== undefined) return block.id;
    const owner = this.functionId(block.owner);
    const id = (block.id = this.nextId());
    const isExcused = this.excused.some(({ start, end }) => start <= block.node.start && block.node.start < end);
    const arm = block.form === 'arm' ? this.parsed.source.slice(block.node.start, block.node.end) : undefined;
    this.blocks.push({ id, line, owner, isMinor: block.isMinor, isExcused, arm });
    if (block.form === 'arm') this.wrap(block.node, `(__og(${id}), `, ')');
    else if (block.form === 'lone') this.wrap(block.node, `{ __og(${id}); `, ' }');
    else this.wrap({ ...block.node, start: statementStart(block.node) }, `__og(${id}); `, '');
    return id;
  }

  private functionId(place: FunctionPlace | undefined): number | undefined {
    if (!place || place.id !== undefined) return place?.id;
    const owner = this.functionId(place.outer);
    const id = (place.id = this.nextId());
    const body = place.node.body as Node;
    const line = this.parsed.lineAt(place.node.start);
    this.functions.push({ id, name: place.name, line, owner });
    // Its probe is also the switch that empties it.
    const replacement = body.type === 'BlockStatement' ? '{}' : 'undefined';
    if (place.mayBeEmptied) this.sites.push({ ...this.siteAt(id, body), kind: 'body', line, replacement, owner: id });
    if (body.type === 'BlockStatement') {
      const start = (body.body as Node[]).findLast(({ directive }) => directive)?.end ?? body.start + 1;
      const open = place.mayBeEmptied ? `; if (__og(${id})) return __og.nothing; ` : `; __og(${id}); `;
      this.wraps.push({ start, end: body.end - 1, open, close: '' });
    } else this.wrap(body, ` __og(${id}) ? __og.nothing : (`, ')');
    return id;
  }

  private siteAt(id: number, { start, end }: Node): Pick<BreakSite, 'id' | 'span' | 'original'> {
    const { source, lineAt } = this.parsed;
    const columnAt = (offset: number): number => offset - (offset === 0 ? 0 : source.lastIndexOf('\n', offset - 1) + 1);
    const span = { line: lineAt(start), column: columnAt(start), endLine: lineAt(end), endColumn: columnAt(end) };
    return { id, span, original: source.slice(start, end) };
  }

  private wrap({ start, end }: Node, open: string, close: string): void {
    this.wraps.push({ start, end, open, close });
  }
}
