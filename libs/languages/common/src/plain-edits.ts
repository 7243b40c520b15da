import type { EmptyingWay } from '@oguard/model';
import type { SyntaxNode } from './grammars.ts';

/** How a language's code is broken in its text, so that it still compiles. */
export interface PlainEdits {
  /**
   * For each way, a statement that leaves a function at once. `other` is left out where the function returns a value and no
   * second one is known.
   */
  exitsOf(this: void, definition: SyntaxNode): Exits;
  /** Where such a statement goes in a function's body, and the text that puts it there. */
  insertion(this: void, body: SyntaxNode, statement: string): { offset: number; text: string };
  /** Matches a whole statement that sleeps, and gives one that does not. */
  sleep: { pattern: RegExp; replacement: string };
  /** Matches a mark that runs a failing test again, and gives what stands there without it. */
  retry: { pattern: RegExp; replacement: string } | undefined;
}

type Exits = Omit<Record<EmptyingWay, string>, 'other'> & { other: string | undefined };

/** For a language whose bodies stand in braces. */
export const afterBrace: PlainEdits['insertion'] = (body, statement) => ({
  offset: body.range().start.index + 1,
  text: ` ${statement}`,
});
