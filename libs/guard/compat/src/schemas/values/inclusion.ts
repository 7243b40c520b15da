import type { Sameness } from '../reading/sameness.ts';
import type { Node } from '../reading/source.ts';
import { compareArrays } from './arrays.ts';
import { compareConditions, compareDeferred, compareNegations } from './conditions.ts';
import type { Type } from './facets.ts';
import type { Inquirer, Inquiry, Loss, Pairing } from './loss.ts';
import { compareObjects } from './objects.ts';
import { compareDiscriminators, compareRemarks, findBlindSpots } from './remarks.ts';
import { compareNumbers, compareStrings } from './scalars.ts';
import { keyOf, settle, type Alternative, type Shapes } from './shape.ts';
import { compareAlternatives } from './unions.ts';

const RULES: Partial<Record<Type, (pairing: Pairing) => void>> = {
  integer: compareNumbers,
  fraction: compareNumbers,
  string: compareStrings,
  array: compareArrays,
  object: compareObjects,
};

/** How many trials may wait on each other before the next is left to its link. */
const MOST_TRIALS = 60;

interface Visit {
  inquiry: Inquiry;
  doubtful: boolean;
  exact: boolean;
  path: string;
}

export interface Reached {
  loss: Loss;
  /** The way to it through the value, such as `items[].sku`. */
  path: string;
}

/** Asks whether one schema's values fit another. Questions form a graph, so shared and recursive schemas are compared once. */
export class Inclusion implements Inquirer {
  private readonly inquiries = new Map<string, Inquiry>();
  private openTrials = 0;

  constructor(
    readonly shapes: Shapes,
    /** Undefined when the same text may mean different things in the two states. */
    private readonly sameness: Sameness | undefined,
    readonly hides: string | undefined,
    private readonly text: Sameness,
  ) {}

  same(a: Node, b: Node): boolean {
    return this.text.holds(a, b);
  }

  schemas(written: Node[], wanted: Node[]): Inquiry {
    const [own, other] = [written.map(settle), wanted.map(settle)];
    return this.ask(`${own.map(({ id }) => id).join()}>${other.map(({ id }) => id).join()}`, (out) => {
      if (this.areAlike(own, other)) return;
      const [from, to] = [this.shapes.of(own), this.shapes.of(other)];
      const sides = { inquirer: this, from, to, fromAt: own[0]!, toAt: other[0]!, out };
      if (findBlindSpots(sides)) return;
      // Unions that were multiplied out on one side alone cannot be lined up.
      const isLopsided = from.some(({ deferred }) => deferred.length > 0) !== to.some(({ deferred }) => deferred.length > 0);
      compareAlternatives(sides);
      compareDiscriminators(sides);
      compareRemarks(sides);
      if (isLopsided) for (const found of [...out.losses, ...out.links]) found.doubtful = true;
    });
  }

  /** `plain` leaves out the conditions, for the comparison of one condition's branch. */
  alternatives(from: Alternative, to: Alternative, type: Type, plain = false): Inquiry {
    return this.ask(`${keyOf(from)}>${keyOf(to)} ${type} ${plain}`, (out) => {
      if (from.deferred.length + to.deferred.length === 0 && this.areAlike(from.atoms, to.atoms)) return;
      const pairing = { inquirer: this, from, to, type, out };
      RULES[type]?.(pairing);
      compareNegations(pairing);
      compareDeferred(pairing);
      if (!plain) compareConditions(pairing);
    });
  }

  holds(inquiry: Inquiry, exact: boolean): boolean {
    if (this.openTrials >= MOST_TRIALS) return false;
    this.openTrials++;
    try {
      for (const { loss } of this.losses(inquiry, exact))
        if (['refused', 'required', 'closed', 'unknown'].includes(loss.kind) || (loss.kind === 'declared' && !loss.to.isNew))
          return false;
      return true;
    } finally {
      this.openTrials--;
    }
  }

  /** Nearest first. A question that is still being answered has none so far, which is what ends a cycle. */
  *losses(start: Inquiry, startsExact = false): Generator<Reached> {
    const queue: Visit[] = [{ inquiry: start, doubtful: false, exact: startsExact, path: '' }];
    const seen = new Map<Inquiry, number>();
    for (const { inquiry, doubtful, exact, path } of queue) {
      const manner = 1 << (Number(doubtful) + 2 * Number(exact));
      const earlier = seen.get(inquiry) ?? 0;
      if (earlier & manner) continue;
      seen.set(inquiry, earlier | manner);
      if (this.openTrials > 0) this.shapes.spend();
      const { pending } = inquiry;
      inquiry.pending = undefined;
      pending?.();
      for (const loss of inquiry.losses) {
        if (exact && loss.kind === 'declared') yield { loss: { ...loss, kind: 'refused', doubtful: true }, path };
        else yield { loss: doubtful ? { ...loss, doubtful } : loss, path };
      }
      for (const link of inquiry.links) {
        const step = link.label === undefined ? '' : path === '' || link.label.startsWith('[') ? link.label : `.${link.label}`;
        queue.push({ inquiry: link.to, doubtful: doubtful || !!link.doubtful, exact: exact || !!link.exact, path: path + step });
      }
    }
  }

  private areAlike(these: Node[], those: Node[]): boolean {
    return these.length === those.length && these.every((node, index) => this.sameness?.holds(node, those[index]!));
  }

  private ask(key: string, answer: (out: Inquiry) => void): Inquiry {
    const known = this.inquiries.get(key);
    if (known) return known;
    this.shapes.spend(10);
    const inquiry: Inquiry = { losses: [], links: [], pending: () => answer(inquiry) };
    this.inquiries.set(key, inquiry);
    return inquiry;
  }
}
