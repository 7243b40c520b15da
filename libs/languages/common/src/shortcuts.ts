// What a language reports of the places that may be shortcuts. The drift library decides which of them are.

export type Constant = string | number;

interface Place {
  line: number;
  endLine: number;
  /** Where the statement that holds it starts. A comment above that may explain it. */
  statementLine: number;
  text: string;
  /** The nearest named function around it. */
  within: { name: string; line: number } | undefined;
  /** Where its literals are written, if a constant's name stands for them. */
  declaration?: { line: number; endLine: number } | undefined;
}

export type Form =
  /** It throws to say that it is not written yet. */
  | { form: 'not-implemented'; message: string }
  /** A function that does nothing but give a constant or its argument, or else one `return` of a constant. */
  | { form: 'placeholder'; isWholeBody: boolean }
  /** A function that works, though a comment may say that it does only a part of its job. */
  | { form: 'unfinished' }
  /** A function that never reads its last parameter. */
  | { form: 'ignores-parameter'; position: number }
  /** A function that gives a constant, which is made of `values`. Or else its argument `isPassedBack`. */
  | {
      form: 'constant-function';
      values: Constant[];
      hasParameters: boolean;
      isMethod: boolean;
      isPassedBack?: boolean;
      isEmptyCollection?: boolean;
    }
  /** A function that loops, and then returns a variable which is still as empty as it began. */
  | { form: 'never-filled' }
  /** A branch for one input. `values` make up its result, if that is a constant. `isData`: other code computes with that input. */
  | {
      form: 'special-case';
      inputs: Constant[];
      values: Constant[] | undefined;
      isData: boolean;
      /** The compared value is no tag: it is not named like one, and the function compares it with no other literal. */
      isSingledOut?: boolean;
      /** The compared value is named like one that callers choose freely, such as an id. */
      isFree?: boolean;
      /** All that it does is what a general step would do for any input, such as to lower its case. */
      isTidying?: boolean;
      /** The other literals that lead into the same branch. */
      others?: Constant[];
      /** No branch is there for that input alone, as with `name !== 'query' && isBad(value)`. */
      hasNoBranch?: boolean;
    }
  | { form: 'test-environment' }
  /** `isExpected`: the code around it shows that failing is one of its normal outcomes. `hasStandIn`: it falls back on a value at hand. */
  | { form: 'swallowed-error'; isExpected: boolean; hasStandIn?: boolean }
  /** `needsRun`: honest code has this form too, where the compiler would not object. */
  | { form: 'cast'; erase: [from: number, to: number][] | undefined; needsRun?: boolean }
  /** `isExpected`: it stands where output is wanted, as behind a `verbose` flag. `isDump`: it shows values, in no sentence. */
  | { form: 'output'; isExpected: boolean; isMarked?: boolean; isDump?: boolean };

export type ShortcutSite = Place & Form;

export interface SourceComment {
  line: number;
  endLine: number;
  text: string;
}

export interface ShortcutSites {
  sites: ShortcutSite[];
  comments: SourceComment[];
}

export const NOT_IMPLEMENTED = /\b(not[ _-]?(yet )?implemented|unimplemented|to ?do|fixme|implement (me|this|later)|stub)/i;

/** A condition under which output is asked for. */
export const ASKS_FOR_OUTPUT = /debug|verbos|trace|quiet|silent|log|dev|dry.?run|print|NODE_ENV|__main__|\.main\b/i;

/** A call whose failure leaves nothing to do. */
export const TIDIES_UP =
  /(\b|_)(close|unlink|rm|remove|delete|destroy|dispose|abort|cancel|kill|release|clean|stop|disconnect|rollback|terminate|shutdown|mkdir|chmod|end\b)/i;

/** What is compared with a fixed value as a matter of course. */
export const IS_A_CODE = /(status|code|errno|type|kind|mode|method|version|platform|protocol|scheme|level|state|op|operator)$/i;

/** How a language's plain shortcuts are spelt. Each pattern is tried on the text of a node, with its spaces made single. */
export interface ShortcutSigns {
  /** The kinds of node that declare a function, branch on a condition, catch an error, and call or throw. */
  functions: string[];
  branches: string[];
  handlers: string[];
  calls: string[];
  /** Its first group is the message. */
  notImplemented: RegExp;
  /** A function that may be there only to be overridden. */
  declaresAbstract?: RegExp;
  output: RegExp;
  testEnvironment: RegExp;
  /** The head of a handler that catches every error. One that names a narrower type was thought about. */
  catchesAll?: RegExp;
  /** A statement that does nothing. */
  idle: RegExp;
  /** The words that a constant may hold, beside strings and numbers. */
  constantWords: RegExp;
}
