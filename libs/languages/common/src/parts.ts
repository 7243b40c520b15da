// A file cut into parts, with the names that each mentions.

export type Lines = [first: number, last: number];

export interface Part {
  mentions: ReadonlySet<string>;
  /** The names by which other code uses it. */
  names?: string[];
  /** For a part with no name, such as a test or a hook: the tests between these lines run it. */
  lines?: Lines;
}

export const WHOLE_FILE: Lines = [0, Infinity];

/** The name by which a symbol of an outline is used. A constructor is called through its class. */
export function usedName(symbol: string): string {
  if (symbol === 'module.exports') return 'default';
  const steps = symbol.split('.');
  return steps.findLast((step) => !/^(constructor|static|__\w+__)$/.test(step)) ?? symbol;
}

export const identifiersIn = (text: string): Set<string> => new Set(text.match(/[\p{L}_$][\p{L}\d_$]*/gu));
