// A replay calls two versions of a function with the arguments that the tests pass, varied, and compares what they do.
import type { Alias } from './impact.ts';

/** A JavaScript value as JSON. */
export type Value = null | boolean | number | string | Value[] | TaggedValue;

export type TaggedValue =
  | { is: 'undefined' }
  /** `new type(...args)`, or a plain call for `Number` and `BigInt`. */
  | { is: 'built'; type: string; args: Value[] }
  | ObjectValue
  /** A listener returns nothing. A function with neither field is unknown, and may be passed on but not called. */
  | { is: 'function'; source?: string | undefined; isListener?: true }
  /** An instance of a callable class, as the calls that made it. */
  | { is: 'made'; callable: number; steps: Step[] }
  /** An `accident` comes from the engine, and not from a `throw`. Only the name of such an error counts. */
  | { is: 'thrown'; name: string; message: string | undefined; isAccident: boolean }
  /** Too large, circular, or of a kind that cannot be copied. */
  | { is: 'opaque' };

export interface ObjectValue {
  is: 'object';
  fields: [string, Value][];
  /** Set unless it is a plain object. Empty if it has no prototype. */
  className?: string | undefined;
  /** It does not inherit from `Object`, so any key is safe to look up in it. */
  isBare?: true | undefined;
  /** Its methods and getters, which a copy lacks. */
  lacks?: string[] | undefined;
}

/**
 * The first step calls a function or a constructor. Each later one acts on what that gave: it calls the member `name`,
 * reads it if there are no `args`, or calls the result itself if the name is empty.
 */
export interface Step {
  name: string;
  args?: Value[] | undefined;
}

/** Where a module has a function: under an export (`*` is `module.exports`) or a local name, or in a member of that. */
export interface Address {
  path: string;
  exported?: string | undefined;
  local?: string | undefined;
  member?: string | undefined;
}

/** A function or a class of today's code whose calls are recorded. */
export interface Callable {
  name: string;
  isClass: boolean;
  address: Address;
  /** The offset at which it ends in its file. */
  end: number;
}

/** What the code does that makes a kind of value worth trying. */
export type Trait =
  | 'divides'
  | 'rounds'
  /** The versions round in different ways, or not equally often. */
  | 'rounds-otherwise'
  | 'rounds-elsewhere'
  | 'bits'
  | 'signs'
  | 'integers'
  | 'not-a-number'
  | 'white-space'
  | 'unicode'
  | 'own-keys';

/** What the text of both versions says about a function's inputs. */
export interface Hints {
  /** Their literals, first those that only one of them has. */
  numbers: number[];
  strings: string[];
  traits: Trait[];
  /** The names for which the old version expects `undefined`, and `null`. `[]` stands for the items of a collection. */
  optional: string[];
  nullable: string[];
  /** The names of objects whose keys it lists. */
  dictionaries: string[];
  /** Options that it reads: the object's name, the option's, and a value of the right type. */
  options: [owner: string, name: string, sample: Value][];
}

/** A callable that both versions have, and that reaches changed code. */
export interface ReplaySubject {
  /** Its place in `callables`. */
  callable: number;
  before: Address;
  /** The changed functions that it is or uses, by their places in the plan, the nearest first. */
  reaches: number[];
  /** Those among them that it is itself, or that are its methods. */
  own: number[];
  /** The names of its changed methods. */
  methods: string[];
  hints: Hints;
  /** How many parameters the old version has, if the new one has more. */
  mostArguments?: number | undefined;
  /** Its callers or its parameters changed too. So if it differs on the tests' own arguments, that was meant. */
  mayHaveNewContract: boolean;
  /** Set for a private helper: the parameters that an exported caller passes on as they came. */
  passedOn?: number[] | undefined;
}

export interface Replay {
  callables: Callable[];
  subjects: ReplaySubject[];
  /** The text of each file in which the versions differ, or that the copy has with probes. Null where there is no such file. */
  before: Record<string, string | null>;
  now: Record<string, string | null>;
  /** By path: today's text, in which each changed function tells when it is entered. */
  marked: Record<string, string>;
  /** The changed values that are no functions, and so cannot tell. */
  unmarked: number[];
  /** The classes that changed. Their instances may keep their state in another way. */
  reshaped: string[];
  aliases: Alias[];
}

/** The first thing that two versions do differently. */
export interface Difference {
  /** A step's result, one of its arguments afterwards, the calls of a listener, or the fields of what the first step gave. */
  what: 'result' | 'argument' | 'listener' | 'state';
  step: number;
  /** Which argument, or which of all the functions among the arguments. */
  index: number;
  /** The keys that lead to the part which is shown. */
  keys: (string | number)[];
  before: Value;
  now: Value;
}

export interface Counterexample {
  steps: Step[];
  difference: Difference;
  isAsync: boolean;
  /** The test file whose arguments led to it. */
  testFile: string;
}

/** Why a function could not be compared. */
export type Incomparable =
  | 'uncalled'
  | 'unbuildable'
  | 'unloadable'
  | 'unsteady'
  | 'acts-outside'
  | 'renders'
  | 'new-contract'
  | 'needless'
  | 'limit'
  | 'no-time';

export interface Replayed {
  callable: number;
  /** On how many inputs the versions were compared. */
  inputs: number;
  /** The changed functions that those inputs got to, or that the counterexample gets to. */
  entered?: number[];
  obstacle?: Incomparable | undefined;
  counterexample?: Counterexample | undefined;
}

/** A function, a method or a constant whose code differs between the versions. */
export interface ChangedFunction {
  path: string;
  name: string;
  line: number;
  lastLine: number;
}

/** `same`: no input that was tried tells the versions apart. */
export type ComparisonState = 'same' | 'differs' | 'not_compared';

export interface ComparedFunction extends ChangedFunction {
  state: ComparisonState;
  inputs: number;
  /** The callers that were compared in its stead. */
  through: string[];
  /** Why it was not compared. */
  reason?: string | undefined;
  /** For one that differs, unless it only shares another's difference. */
  shown?: ShownDifference | undefined;
}

export interface ShownDifference {
  /** As in "f(0) gave 1, and now gives 2". */
  summary: string;
  /** A test for the repository's runner that passes with the old version and fails with the new. */
  test: string;
  /** The test file that its imports are written for. */
  beside: string;
  /** The argument of the script that shows it again. */
  order: string;
}

/** An entry of the verdict's `compared_functions`. */
export interface ComparisonRecord {
  file: string;
  line: number;
  end_line: number;
  name: string;
  state: ComparisonState;
  inputs?: number | undefined;
  through?: string[] | undefined;
  reason?: string | undefined;
}
