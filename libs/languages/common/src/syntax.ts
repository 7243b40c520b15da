import type { Hindrance } from '@oguard/model';
import type { SyntaxNode } from './grammars.ts';

/** A statement or a member, with the decorators, attributes or annotations on it. */
export interface Item {
  node: SyntaxNode;
  marks: SyntaxNode[];
  /** Empty for what declares nothing. */
  name: string;
  /** For a class, a module or an `impl`. */
  members?: Item[];
  isFunction: boolean;
  isPublic: boolean;
}

/** What differs between languages in reading declarations and tests. */
export interface Syntax {
  comments: string[];
  /** Comments that a tool acts on. */
  pragma: RegExp;
  identifiers: string[];
  literals: string[];
  itemsOf(root: SyntaxNode): Item[];
  isTest(item: Item, within: Item[]): boolean;
  /** What keeps an item from running. `members` are its own, or for no item the file's. */
  hindranceOf(item: Item | undefined, members: Item[]): Hindrance | undefined;
  /** Undefined when only a run can count them. */
  casesOf(item: Item): number | undefined;
  /** The kinds of node that call or assert, and for one of them its name and what it is given. */
  calls: string[];
  callOf(node: SyntaxNode): { name: string; given: SyntaxNode[] };
  /** A mark that expects the test to throw. */
  expectsFailure: RegExp;
  /** Whether a statement keeps an assertion in that part of it from failing the test. */
  swallows(statement: SyntaxNode, part: SyntaxNode): boolean;
  /** A second definition of a name silently takes the place of the first. */
  redefines: boolean;
  /** Runners report a test under its file's class, which the file names already. */
  fileNamesClass: boolean;
}

export const worse = (one: Hindrance | undefined, other: Hindrance | undefined): Hindrance | undefined =>
  one?.always || !other ? one : other.always ? other : (one ?? other);

export const worstOf = (all: (Hindrance | undefined)[]): Hindrance | undefined => all.reduce(worse, undefined);

/** A function that can be reached only by its name. */
export interface DeclaredFunction {
  name: string;
  line: number;
  lastLine: number;
  isExported: boolean;
  /** Other code of its file names it, tests aside. */
  isUsedInFile: boolean;
}
