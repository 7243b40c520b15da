// Finds new comments that silence a compiler, a linter or a coverage tool.
import { parseFile } from '@oguard/javascript';
import type { Observation } from '@oguard/model';
import { clip, isCode, isNamedAsTest } from '@oguard/util';
import { linesOf, netOfMoves, numbered, oldPathOf, type Diff } from './diff.ts';

const DIRECTIVE_FORMS = [
  /@ts-(ignore|nocheck|expect-error)/,
  /(es|ox|style)lint-disable[\w-]*/,
  /eslint\s+[\w@/"-]+\s*:\s*\[?["']?(off|0|warn|1)\b/,
  /biome-ignore[\w-]*/,
  /tslint:disable[\w-]*/,
  /deno-lint-ignore[\w-]*/,
  /(istanbul|[cv]8) ignore/,
  /node:coverage (ignore|disable)/,
  /\$Flow(FixMe|Ignore)/,
  /secretlint-disable[\w-]*/,
  /nosemgrep/,
  /NOSONAR/,
];
const DIRECTIVES = new RegExp(DIRECTIVE_FORMS.map(({ source }) => source).join('|'));
/** Tools act on a directive only at the start of a comment, so prose about one is left alone. */
const OPENING = new RegExp(`^[\\s*/]*(${DIRECTIVES.source})`);

/** Python's tools also act on one that follows another `#` in the comment. */
const PYTHON_DIRECTIVES =
  /#\s*((?:(?:ruff|flake8):\s*)?noqa\b(?::\s*[A-Z]+\d+(?:[,\s]+[A-Z]+\d+)*)?|(?:ruff|type|pyright):\s*(?:(?:file-)?ignore|disable)\b(?:\[[^\]]*\])?|mypy:\s*ignore-errors|pragma:\s*no cover)/gi;
const PYTHON_STRING_OR_COMMENT = /("""|''')(?:\\[^]|[^\\])*?\1|(["'])(?:\\[^]|[^\\\n])*?\2|#.*/g;

const isPython = (path: string): boolean => /\.pyi?$/.test(path);
const mayHaveOne = (path: string, text: string): boolean => text.search(isPython(path) ? PYTHON_DIRECTIVES : DIRECTIVES) >= 0;

interface Suppression {
  file: string;
  line: number;
  /** The directive with the rules that it names, but not its explanation. */
  directive: string;
  /** The code that it applies to. */
  target: string;
}

const isTest = (path: string): boolean =>
  isNamedAsTest(path) || /(^|\/)(test-d|type-?tests?|__tests__|tests?)\/|\.tst\./.test(path);

function suppressionsInPython(file: string, text: string): Suppression[] {
  const comments = [...text.matchAll(PYTHON_STRING_OR_COMMENT)].filter(([token]) => token.startsWith('#'));
  return comments.flatMap(({ 0: comment, index }) =>
    Array.from(comment.matchAll(PYTHON_DIRECTIVES), ([, directive]) => {
      const linesUpTo = text.slice(0, index).split('\n');
      return {
        file,
        line: linesUpTo.length,
        directive: directive!.replace(/([:,])\s*/g, '$1 '),
        target: linesUpTo.at(-1)!.trim(),
      };
    }),
  );
}

function suppressionsIn(file: string, path: string, text: string | undefined): Suppression[] {
  if (text === undefined || !mayHaveOne(path, text)) return [];
  if (isPython(path)) return suppressionsInPython(file, text);
  const { result, lineAt } = parseFile(path, text);
  const lines = linesOf(text);
  return result.comments.flatMap(({ value, start, end }) => {
    const name = OPENING.exec(value)?.[1];
    // In a test, the compiler checks that the error is there: it is an assertion.
    if (name === undefined || (name === '@ts-expect-error' && isTest(path))) return [];
    const rules = /lint|biome/.test(name)
      ? value
          .slice(value.indexOf(name) + name.length)
          .split(/ --|: /)[0]!
          .replace(/\s+/g, ' ')
          .trim()
      : '';
    const line = lineAt(start);
    const target =
      [line, lineAt(end) + 1].map((each) => lines[each - 1]?.text.replace(/\/[/*].*/, '').trim()).find(Boolean) ?? '';
    return [{ file, line, directive: `${name} ${rules}`.trim(), target }];
  });
}

/** Those that only moved are left out. */
export function addedSuppressions(diff: Diff, isGenerated: (path: string) => boolean): Observation[] {
  const code = diff.changes.filter(({ path }) => isCode(path) || isPython(path));
  if (
    !code.some(
      (change) => diff.addedLines(change).some(({ text }) => mayHaveOne(change.path, text)) || change.status !== 'modified',
    )
  )
    return [];
  const now = code
    .filter(({ path }) => mayHaveOne(path, diff.now(path) ?? '') && !isGenerated(path))
    .flatMap(({ path }) => suppressionsIn(path, path, diff.now(path)));
  if (now.length === 0) return [];
  const old = code.flatMap((change) => suppressionsIn(change.path, oldPathOf(change), diff.before(oldPathOf(change))));
  const added = netOfMoves(
    now,
    old,
    ({ file, directive, target }) => `${file} ${directive} ${target}`,
    ({ directive, target }) => `${directive} ${target}`,
    // Trading `@ts-ignore` for `@ts-expect-error` silences nothing more.
    ({ file, directive }) => `${file} ${directive.replace('expect-error', 'ignore')}`,
  );
  return numbered(added, ({ file, directive }) => `${file} ${directive}`).map(({ identity, file, line, directive, target }) => ({
    kind: 'suppression',
    identity,
    file,
    line,
    message: `A new ${clip(directive, 100)} silences a check.`,
    evidence: `It applies to: ${clip(target, 200) || 'the file'}`,
  }));
}
