// Proof that shows less than it is offered for.
import type { Contract } from './contract.ts';
import type { TestName } from './experiment.ts';
import type { TextBreak } from './line-proof.ts';
import type { Crutch, Hunk } from './plain-edit.ts';

/** What a test's own text says of its strength. */
export interface DeclaredTest {
  file: string;
  path: string[];
  line: number;
  /** `presence`: only that something is there. `shape`: only that, or its type. `types`: the compiler checks it. */
  asserts: 'nothing' | 'presence' | 'shape' | 'values' | 'types';
  /** The number of its assertions. Undefined where a loop or a helper may make more. */
  assertions: number | undefined;
  /** How many different ones of those ask for more than a result of some type. */
  firmAssertions?: number | undefined;
  /** It may use the repository's code, and not only what it makes itself. */
  usesProduct: boolean;
  names: ReadonlySet<string>;
  /** Where tests differ only in their titles: the line of the first. */
  sameAs: number | undefined;
  /** The line of an earlier test from which it differs only in its wording, such as the names of its variables. */
  rewordedFrom?: number | undefined;
  /** All that it asserts is about a caught error, so it passes if there is none. */
  assertsOnlyIfThrown?: boolean | undefined;
}

/**
 * `apart`: the test does not run the changed code. `blind`: it does, and notices no break. `gone-only`: it notices only that the
 * code is gone. `crash-only`: only that it crashes. `old`: it is unchanged, and passes without the change. `unpinned`: no
 * test at all notices a break. `crutch`: it fails without something that the change adds. `copy`: it is the test of
 * another criterion, in other words. `needs-no-error`: it is about an error, and passes if none is thrown. `loose`: it asserts
 * only that there is a result, or its type. `shared`: it has fewer firm assertions than criteria. `empty`: a new function
 * gives an empty list in every test.
 */
export type Weakness =
  | 'apart'
  | 'blind'
  | 'gone-only'
  | 'crash-only'
  | 'old'
  | 'unpinned'
  | 'crutch'
  | 'copy'
  | 'needs-no-error'
  | 'loose'
  | 'shared'
  | 'empty';

export interface WeakProof {
  weakness: Weakness;
  /** It proves nothing, so what rests on it is not proven. */
  isVacuous: boolean;
  test: TestName;
  /** The ids of the criteria that rest on it. */
  criteria: string[];
  /** Set when it is offered only for what this objective's kind owes. */
  objective?: Contract | undefined;
  /** The most telling break that it did not notice. */
  unnoticed?: TextBreak | undefined;
  /** It runs the changed code, and asserts only the types of the results. */
  assertsTypesOnly?: boolean | undefined;
  /** It is an old test, which runs the changed code. */
  runsChange?: boolean | undefined;
  /** Changed code that it should run. */
  missed?: { path: string; line: number; name: string | undefined } | undefined;
  crutch?: Crutch | undefined;
}

/** A hunk of a bugfix that changes behaviour, and whose undoing fails no check. */
export interface UnneededHunk extends Omit<Hunk, 'undone' | 'effect'> {
  /** How many test files passed without it. */
  testFiles: number;
  /** A call on which the two versions were seen to differ. Undefined where only the text says that they do. */
  difference?: string | undefined;
  nearest: TestName | undefined;
}
