// What the walk over two types and its rules pass to each other.
import type ts from 'typescript';
import type { Sameness } from '../surface/sameness.ts';
import type { Writer } from '../witness/writer.ts';
import { getOrInsert } from '@oguard/util';

/** Who supplies a value: the package (`out`), or its consumer (`in`). */
export type Flow = 'in' | 'out';

/** Writes the statements of a would-be witness. */
export type Draft = (writer: Writer) => string;

/**
 * Writes consumer code that leads from an export to one place in its type. Where the flow is `out`, `fill` gets the
 * expression found there and gives statements that use it. Where it is `in`, `fill` gives the expression to put there.
 */
export type Route = (writer: Writer, fill: (expression: string) => string) => string;

/** The declaration that a difference is laid to. */
export interface Site {
  name: string;
  /** The top-level declaration that it is part of, before and now. It tells apart two sites of one name. */
  symbols?: [before: ts.Symbol, now?: ts.Symbol];
  /** The nearest thing to it now. */
  node?: ts.Node;
  /** Its members are sites of their own. Past a signature they are not. */
  open: boolean;
}

/** One place in the surface, with the type that it had and has. */
export interface Task {
  before: ts.Type;
  now: ts.Type;
  flow: Flow;
  site: Site;
  /** The export that it was reached from. */
  from: string;
  /** The way from the site, for people: `parameter 1`, `timeout`. */
  place: string[];
  /** Absent when no consumer code is known to lead here. */
  route?: Route;
  /** The declarations whose annotations gave the two types. */
  holders?: [ts.Node, ts.Node];
  /** Named types that are being looked into, and must not be looked up again. */
  opened: ts.Symbol[];
  /** For an exported type itself: routes to a value of it, and to `this` in a subclass. */
  exported?: { instance: Route; subclass?: Route };
  /** Inside a foreign generic type: the only flow in which its arguments count. */
  bound?: Flow;
  /** How many instances of generic classes and interfaces it lies in, since the last declaration. */
  nesting?: number;
  /** The baseline's type arguments of the last of those. */
  wrapped?: readonly ts.Type[];
  /** Nothing in the package takes or gives the exported type that leads here, so either side may supply it. */
  isGuessed?: boolean;
  /** The nearest call on the way here whose type arguments decide the types. */
  generic?: GenericCall;
  depth: number;
}

export interface GenericCall {
  signature: ts.Signature;
  /** Leads to what is called. */
  callee: Route;
}

export interface Difference {
  /** A `break` is reported as one only if a draft proves it. A `doubt` is never more than suspected. */
  effect: 'break' | 'doubt' | 'compatible' | 'unknown';
  site: Site;
  from: string;
  detail: string;
  drafts: Draft[];
  state?: 'added' | 'removed';
  /** It lies in a type that is computed from type arguments, so it may show once some are given. */
  computed?: boolean;
  /** For a break: what a consumer used is gone, as against altered. */
  isGone?: boolean;
  /** For an unknown: a type or module that it needs cannot be found. */
  isUnresolved?: boolean;
  generic?: GenericCall;
}

export type Marks = Pick<Difference, 'computed' | 'isGone' | 'isUnresolved'>;

/** The step in a task's `place` that leads to what a function returns. */
export const RESULT = 'the result';

/** What every walk over one pair of programs shares. */
export interface Context {
  before: ts.TypeChecker;
  now: ts.TypeChecker;
  sameness: Sameness;
  /** The baseline's exports, by their declarations. */
  names: ReadonlyMap<ts.Symbol, string>;
  /** What each of those names stands for now, which may be a declaration of another name. */
  successors: ReadonlyMap<ts.Symbol, ts.Symbol>;
  isOwn(node: ts.Node): boolean;
  infersNull: boolean;
  /** The baseline's type parameters that each new one stands in place of. */
  parameters: Map<ts.Symbol, Set<ts.Symbol>>;
  /** For a type parameter that is new: the type that callers passed there before. */
  bindings: Map<ts.Symbol, ts.Type>;
  /** How each of the baseline's named types was met. `partly` is as an input, through a mapped type. */
  flows: Map<ts.Symbol, Set<Flow | 'partly'>>;
  knownFits: Map<string, Fit>;
  /** The work that may still be done, by trials too. */
  left: { tasks: number; instances: number };
}

export type Fit = 'same' | 'fits' | 'breaks';

/** What the rules for each kind of type may ask of the walk that runs them. */
export interface Walker {
  readonly context: Context;
  /** A trial only answers whether types fit, and leaves what changed inside a named type to the main walk. */
  readonly isTrial: boolean;
  visit(task: Task): void;
  note(
    task: Task,
    effect: Difference['effect'],
    detail: string | (() => string),
    drafts?: (Draft | undefined)[],
    marks?: Marks,
  ): void;
  fit(task: Task): Fit;
  /** True the first time that it is asked. */
  first(key: string): boolean;
  /** Records how a named type was met. False when the walk should leave it alone in that direction. */
  meet(symbol: ts.Symbol, flow: Flow | 'partly'): boolean;
}

export const flipped = (flow: Flow): Flow => (flow === 'in' ? 'out' : 'in');

export function below(task: Task, before: ts.Type, now: ts.Type, changes: Partial<Task> = {}): Task {
  return { ...task, before, now, opened: [], exported: undefined, depth: task.depth + 1, ...changes };
}

/** A route that goes on from another. */
export function onward(
  route: Route | undefined,
  step: (writer: Writer, expression: string, fill: (expression: string) => string) => string,
): Route | undefined {
  return route && ((writer, fill) => route(writer, (expression) => step(writer, expression, fill)));
}

/** A draft that ends a route. */
export function ending(route: Route | undefined, end: (writer: Writer, expression: string) => string): Draft | undefined {
  return route && ((writer) => route(writer, (expression) => end(writer, expression)));
}

const ids = new WeakMap<object, number>();
let nextId = 0;

export function idOf(thing: object): number {
  return getOrInsert(ids, thing, () => nextId++);
}
