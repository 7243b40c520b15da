import { createHash } from 'node:crypto';
import type { BoundaryChange, BoundaryReport, Obstacle } from '@oguard/model';
import { byText, clip, listed, unique } from '@oguard/util';
import { canonical } from './reading/json.ts';
import { lineOf, offsetOf, type Node } from './reading/source.ts';
import { textOf, type Sentence } from './sentence.ts';

/** Consumers write a `request` or a `document`, read a `response`, and do both with an `event`. */
export type Role = 'request' | 'response' | 'document' | 'event';

export interface Use {
  /** The operation or the document. */
  name: string;
  /** Which part of it, such as `request body`. */
  part?: string;
  role: Role;
  /** Set when nothing shows that anyone relies on it. */
  doubtful?: boolean;
}

export type Effect = BoundaryChange['effect'];

export interface Difference {
  effect: Effect;
  /** The place in the new state, which may hold nothing. */
  at: Node;
  was: string;
  is: string;
  /** What happened; or else the keyword that went from `was` to `is`. */
  sentence?: Sentence;
  keyword?: string;
  /** The way to it through a value. */
  path?: string;
  /** Differences with the same cause are one. */
  cause?: Node;
}

const RANK: Record<Effect, number> = { breaking: 0, suspected: 1, compatible: 2 };

/** Gathers differences so that each is told once, with its worst effect and the uses that suffer it. */
export class Findings {
  private readonly found = new Map<string, { difference: Difference; uses: Use[]; reproduce?: string }>();
  private readonly obstacles = new Map<string, Obstacle>();

  /** Shows the change to the document that is being compared, given the file of a finding. */
  reproduce: ((file: string) => string) | undefined;

  add(given: Difference, use: Use): void {
    const difference: Difference = use.doubtful && given.effect === 'breaking' ? { ...given, effect: 'suspected' } : given;
    const { at, cause, sentence, keyword, was, is, effect } = difference;
    const key = cause
      ? `${cause.isNew} ${placeOf(cause)}`
      : [placeOf(at), sentence ? textOf(sentence) : keyword, was, is].join('\n');
    const known = this.found.get(key);
    if (!known || RANK[effect] < RANK[known.difference.effect])
      this.found.set(key, {
        difference,
        uses: [use],
        reproduce: effect === 'breaking' ? this.reproduce?.(at.source.path) : undefined,
      });
    else if (effect === known.difference.effect) known.uses.push(use);
  }

  /** A difference whose two sides are shown as they are written. */
  note(effect: Effect, old: Node, at: Node, sentence: Sentence, use: Use): void {
    this.add({ effect, at, sentence, was: canonical(old.value), is: canonical(at.value) }, use);
  }

  unknown(at: Node, reason: string, nextAction = 'Have a person review this change to the schema, or undo it.'): void {
    this.obstacle(placeOf(at), {
      reason: `${at.source.path}#${at.pointer}: ${reason}`,
      nextAction,
      file: at.source.path,
      line: lineOf(at),
    });
  }

  /** The first that is given for a key stands. */
  obstacle(key: string, obstacle: Obstacle): void {
    if (!this.obstacles.has(key)) this.obstacles.set(key, obstacle);
  }

  report(): BoundaryReport {
    const byPlace = (a: { file?: string; line?: number }, b: typeof a): number => byText(a.file!, b.file!) || a.line! - b.line!;
    const changes = [...this.found.values()].map(({ difference, uses, reproduce }) => ({
      ...describe(difference, uses),
      ...(reproduce && { reproduce }),
    }));
    return {
      changes: [...new Map(changes.map((change) => [change.identity, change])).values()].toSorted(
        (a, b) => RANK[a.effect] - RANK[b.effect] || byPlace(a, b) || byText(a.identity, b.identity),
      ),
      unknowns: [...this.obstacles.values()].toSorted(byPlace),
    };
  }
}

function placeOf(node: Node): string {
  const { path, parsed } = node.source;
  return `${path} ${parsed.repeats ? `${offsetOf(node)} ${node.steps.at(-1)}` : node.pointer}`;
}

function describe({ effect, at, was, is, sentence, keyword, path }: Difference, uses: Use[]): BoundaryChange {
  const [first] = uses as [Use];
  const names = unique(uses.map(({ name }) => name));
  const text = sentence && textOf(sentence);
  const what = text ?? `\`${keyword}\` was ${clip(was, 60)} and is now ${clip(is, 60)}`;
  const where = [first.name, first.part, path && `at ${clip(path, 80)}`].filter(Boolean).join(', ');
  const others = names.length > 1 ? ` It also reaches ${listed(names.slice(1), 5)}.` : '';
  const { pointer } = at;
  // A position in a list moves with its neighbours, and prose is no part of a change.
  const stable = [
    pointer.replace(/(?<=\/(?:required|enum|parameters)\/)\d+/g, '-'),
    text ?? keyword,
    withoutProse(was),
    withoutProse(is),
    effect,
  ];
  const reached = unique(uses.map(({ name, part }) => `${name} ${part}`)).toSorted();
  const digest = createHash('sha256')
    .update(JSON.stringify([stable, reached]))
    .digest('hex');
  return {
    kind: 'schema',
    effect,
    ...(effect === 'breaking' && typeof sentence === 'object' ? { removes: true } : {}),
    name: first.name,
    identity: `${at.source.path}:${digest.slice(0, 20)}`,
    file: at.source.path,
    line: lineOf(at),
    message: `${where}: ${what}.${others}`,
    evidence: `#${pointer}: was ${clip(was, 160)}, is ${clip(is, 160)}`,
  };
}

const withoutProse = (text: string): string =>
  text.replace(/,?"(description|summary)":"(?:[^"\\]|\\.)*"/g, '').replaceAll('{,', '{');
