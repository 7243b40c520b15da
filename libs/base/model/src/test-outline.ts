// Tests as their text shows them, in any language.

export interface Assertion {
  digest: string;
  start: number;
  /** Nearly any value would satisfy it. */
  weak: boolean;
  /** It gives a limit, a type or a value to avoid, where an exact one would give the value. */
  bound?: boolean;
  /** All that it asks is that a result is truthy, that there is one, or that it has a type, a key or some size. */
  looseness?: 'truth' | 'presence' | 'shape' | undefined;
  /** A digest of each thing that it expects, where one can be left out without changing the rest. */
  parts?: string[];
}

/** What keeps a test from running: always, or under some condition. */
export interface Hindrance {
  always: boolean;
  how: string;
  line: number;
  focus?: boolean;
}

export interface TestOutline {
  file: string;
  /** The titles of its suites, then its own. */
  path: string[];
  line: number;
  /** A digest of its body, which is what it is known by. */
  body: string;
  /** The same for two bodies that differ only in their wording, such as the names of their variables. Only for JavaScript. */
  gist?: string | undefined;
  /** Each of its assertions looks at a caught error, and nothing fails if there is none. */
  assertsOnlyIfThrown?: boolean;
  hindrance: Hindrance | undefined;
  focusedAt: number | undefined;
  /** Undefined when only a run can count them. */
  cases: number | undefined;
  assertions: Assertion[];
  /** The names and values in its body and its tables. */
  names: Set<string>;
  values: Set<string>;
  /** Digests of its tables. */
  tables: string[];
}

export interface FileOutline {
  tests: TestOutline[];
  imports: [local: string, specifier: string, name: string][];
  /** Digests of the statements around the tests. `acts` is false for a mere declaration. */
  surroundings: { digest: string; acts: boolean }[];
}
