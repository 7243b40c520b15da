// For JSON that a hook reads: a payload or a directive. Nearly all of it is strict, so the parser for the rest loads only when needed.
import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import { tooDeepAt } from '@oguard/util';
import { vendoredDir } from '../installation/installation.ts';
import { parseJson } from './json.ts';

/** Allows comments and trailing commas. Undefined for text with any other fault. */
export function parseLenientJson(text: string): unknown {
  const strict = parseJson(text);
  if (strict !== undefined || tooDeepAt(text) !== undefined) return strict;
  const { parse } = createRequire(import.meta.filename)(vendoredDir('jsonc-parser')) as typeof Jsonc;
  const errors: Jsonc.ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 ? value : undefined;
}
