import type { ToolUse } from '@oguard/model';
import type { Obligation } from '../record.ts';

/** By kind, the commands that keep a promise which was guessed from prose. */
export const GUESSES: Record<string, RegExp> = {
  test: /\b(test|vitest|jest|mocha|pytest|oguard check)\b/,
  build: /\b(build|make|tsc)\b/,
  typecheck: /\b(tsc|type-?check|types|mypy)\b/,
  lint: /lint|\bbiome\b/,
};

/** Most commands can be told from the promised ones without parsing them. */
export const mayConcern = ({ source, directive, words = [] }: Obligation, tool: ToolUse): boolean =>
  tool.kind !== 'shell' ||
  (source === 'heuristic'
    ? (GUESSES[directive.kind]?.test(tool.command) ?? false)
    : directive.evidence.tool === 'shell' && words.every((word) => tool.command.includes(word)));
