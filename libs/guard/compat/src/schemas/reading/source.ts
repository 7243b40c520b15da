import { lineFinder, parseJson, parseYaml, type Parsed } from '@oguard/util';
import type { Files, Side } from '../files.ts';
import { Node } from './node.ts';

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
  if (/\.jsonc?$/i.test(path)) return parseJson(text, /c$/i.test(path));
  const json = /^\s*\{/.test(text) ? parseJson(text, false) : undefined;
  return json && !json.fault ? json : parseYaml(text);
}
