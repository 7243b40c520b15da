import { basename } from 'node:path';
import { decode } from '@jridgewell/sourcemap-codec';
import { placeAt } from './spans.ts';

/** The tokens of a script, in the order of its source file. */
export interface Tokens {
  places: number[];
  /** Where each stands in the script. */
  offsets: number[];
}

const INLINE_MAP = /\/\/# sourceMappingURL=data:application\/json[^,\n]*,([\w+/=]+)/;
/** What Vitest and Jest put before a module's first line, unknown to its map. */
const WRAPPER = /^('use strict';async \([^)]*\)=>\{\{|\(\{"Object\.<anonymous>":function\([^)]*\)\{)/;
const ODD_LINE_ENDS = /[\u2028\u2029]|\r(?!\n)/;

interface SourceMap {
  sources: string[];
  sourcesContent?: (string | null)[];
  mappings: string;
}

const lineStarts = (text: string): number[] => [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];

/** Undefined when the script cannot be traced to this very text. */
export function tokensOf(script: string, path: string, text: string): Tokens | undefined {
  if (ODD_LINE_ENDS.test(script) || ODD_LINE_ENDS.test(text)) return undefined;
  const encoded = INLINE_MAP.exec(script.slice(script.lastIndexOf('//# sourceMappingURL=')))?.[1];
  const pairs =
    encoded === undefined
      ? verbatim(script, text)
      : mapped(script, JSON.parse(Buffer.from(encoded, 'base64').toString()) as SourceMap, path, text);
  pairs.sort((a, b) => a[0] - b[0]);
  return pairs.length === 0 ? undefined : { places: pairs.map(([place]) => place), offsets: pairs.map(([, offset]) => offset) };
}

function verbatim(script: string, text: string): [number, number][] {
  const shift = script.indexOf(text);
  const starts = lineStarts(text);
  return (shift < 0 ? [] : text.split('\n')).flatMap((line, row) =>
    Array.from(line.matchAll(/\w+|\S/g), ({ index }): [number, number] => [placeAt(row, index), shift + starts[row]! + index]),
  );
}

function mapped(
  script: string,
  { sources, sourcesContent, mappings }: SourceMap,
  path: string,
  text: string,
): [number, number][] {
  const content = sourcesContent?.[0];
  // A built file's map leads on to another file.
  if (sources.length !== 1 || (content ? content.trim() !== text.trim() : basename(sources[0]!) !== basename(path))) return [];
  const starts = lineStarts(script);
  starts[0] = WRAPPER.exec(script)?.[0].length ?? 0;
  const pairs = decode(mappings).flatMap((segments, row) =>
    segments.flatMap(([column, , line, originalColumn]): [number, number][] =>
      line === undefined ? [] : [[placeAt(line, originalColumn!), starts[row]! + column]],
    ),
  );
  // Compilers begin a line with the place of the token before, which may be in a function that has ended.
  return pairs.filter(([place], index) => place !== pairs[index - 1]?.[0]);
}
