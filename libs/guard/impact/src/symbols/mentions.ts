// Which names each part of a file mentions. That is enough to guess which tests lead to a function, without running them.
import type { Part } from '@oguard/common';
import { isParsed, javaScriptParts } from '@oguard/javascript';
import { languageOfFile } from '@oguard/registry';

/** Undefined for a file that cannot be read in this way. */
export function partsOf(path: string, text: string): Part[] | undefined {
  if (!isParsed(text)) return undefined;
  const language = languageOfFile(path);
  return language ? language.imports.modules?.partsOf(text) : javaScriptParts(path, text);
}
