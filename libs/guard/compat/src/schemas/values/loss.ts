import type { Unresolved } from '../reading/references.ts';
import type { Node } from '../reading/source.ts';
import { removed, type Sentence } from '../sentence.ts';
import type { Type } from './facets.ts';
import type { Alternative, Shapes } from './shape.ts';

/** A way in which what one schema (`from`) allows or promises is not allowed or promised by another (`to`). */
export interface Loss {
  kind:
    | 'refused' // some value is not valid
    | 'required' // `to` needs a property that `from` may leave out
    | 'closed' // `to` allows no property but those that it names
    | 'declared' // only `to` names an optional property
    | 'undeclared' // only `from` names a property, and `to` tolerates it
    | 'default'
    | 'remark'
    | 'unknown';
  /** Set when it cannot be decided whether any value is really lost. */
  doubtful?: boolean;
  from: Node;
  to: Node;
  /** What to show for `from` and `to`, where that is not their values. */
  shown?: [string, string];
  /** A keyword that changed; or the sentence for when `from` is the baseline, and the one for when `to` is. */
  says: string | [Sentence, Sentence];
  /** Losses with the same cause are reported as one. */
  cause?: Node;
  /** For an `unknown`: the reference in the new state that leads nowhere. */
  unresolved?: Unresolved;
}

export interface Link {
  /** The step into the value: a property's name, or `[]`. */
  label?: string;
  doubtful?: boolean;
  /** Under `not`, naming one more property is no harmless convention. */
  exact?: boolean;
  to: Inquiry;
}

/** The question whether one schema's values all fit another. Its answer is its own losses and those of its links. */
export interface Inquiry {
  losses: Loss[];
  links: Link[];
  /** Fills in the rest, once. */
  pending?: () => void;
}

/** What the rules for each type need from the comparison as a whole. */
export interface Inquirer {
  readonly shapes: Shapes;
  /** `readOnly` in a request, `writeOnly` in a response. */
  readonly hides: string | undefined;
  same(a: Node, b: Node): boolean;
  schemas(from: Node[], to: Node[]): Inquiry;
  alternatives(from: Alternative, to: Alternative, type: Type, plain?: boolean): Inquiry;
  /** Whether no value is lost. With `exact`, naming an optional property counts as a loss. */
  holds(inquiry: Inquiry, exact: boolean): boolean;
}

export interface Sides {
  inquirer: Inquirer;
  from: Alternative[];
  to: Alternative[];
  /** The schemas as they are written. */
  fromAt: Node;
  toAt: Node;
  out: Inquiry;
}

export interface Pairing {
  inquirer: Inquirer;
  from: Alternative;
  to: Alternative;
  type: Type;
  out: Inquiry;
}

export const removedOrAdded = (subject: string): [Sentence, Sentence] => [removed(subject), `${subject} was added`];

export const addedOrRemoved = (subject: string): [Sentence, Sentence] => [`${subject} was added`, removed(subject)];
