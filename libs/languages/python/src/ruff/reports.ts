// Reads what ruff says. Paths stay as it printed them.
import { steadyRuffMessage } from '@oguard/common';
import type { CodeError } from '@oguard/model';
import { parseJson } from '@oguard/os';
import type { fixedBy } from './config.ts';

/** A `mild` one only warns. */
export type Violation = CodeError & { mild?: boolean };

interface Entry {
  filename: string;
  location: { row: number };
  message: string;
  code?: string | null;
  /** In a notebook, the row counts from the start of this cell. */
  cell?: number | null;
  fix?: { applicability?: string } | null;
}

function isEntry(value: unknown): value is Entry {
  const { filename, location, message } = (value ?? {}) as Partial<Entry>;
  return typeof filename === 'string' && typeof message === 'string' && typeof location?.row === 'number';
}

/** The JSON of `ruff check`. Undefined if it has another form. */
export function violationsIn(json: string | undefined, fixed: ReturnType<typeof fixedBy>): Violation[] | undefined {
  const entries = parseJson(json);
  if (!Array.isArray(entries) || !entries.every(isEntry)) return undefined;
  const wouldBeFixed = { none: [], safe: ['safe'], fixable: ['safe', 'unsafe'], all: ['safe', 'unsafe'] }[fixed] as string[];
  return entries.map(({ filename, location, message, code, cell, fix }) => {
    const isFixed = wouldBeFixed.includes(fix?.applicability ?? '');
    const text = [
      `${code ? `${code}: ` : ''}${steadyRuffMessage(message)}`,
      ...(isFixed ? ['`ruff check` would fix this by itself.'] : []),
    ];
    return {
      file: filename,
      line: cell ? 1 : location.row,
      message: text.join('\n'),
      ...((isFixed || fixed === 'all') && { mild: true }),
    };
  });
}

const FILE_IN_DIFF = /^--- (.+?)(:cell \d+)?\r?\n\+\+\+ \1.*\n@@ -(\d+).*\n((?: .*\r?\n)*)/gm;
const NOT_PARSED = /^error: Failed to parse (.+?):(?:cell \d+:)?(\d+):\d+: (.*)/gm;

/** One for each file in the output of `ruff format --diff`, at its first line that would change. */
export function unformattedIn(stdout: string, stderr: string): Violation[] {
  const files = new Map<string, Violation>();
  for (const [, file, cell, start, unchanged] of stdout.matchAll(FILE_IN_DIFF)) {
    const line = cell ? 1 : Math.max(1, Number(start) + unchanged!.split('\n').length - 1);
    if (!files.has(file!)) files.set(file!, { file: file!, line, message: '`ruff format` would change this file.' });
  }
  const unparsed = Array.from(stderr.matchAll(NOT_PARSED), ([, file, line, message]) => ({
    file: file!,
    line: Number(line),
    message: `invalid-syntax: ${message}`,
  }));
  return [...files.values(), ...unparsed];
}
