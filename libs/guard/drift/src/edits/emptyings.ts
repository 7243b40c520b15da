// Empties the changed functions of the languages that take no probes.
import type { ChangedFile, Emptyings, EmptyingWay, Hunk, Rewrite } from '@oguard/model';
import { functionsToEmpty, inlineTestLines, type FunctionToEmpty, type Lines } from '@oguard/registry';
import { languageOf } from '@oguard/util';
import type { Diff } from '../diff.ts';
import { tokensOf } from '../renames/tokens.ts';
import { applyEdits } from './apply-edits.ts';

/** A line that does nothing by itself: it imports, begins a plain class or block, or ends one. */
const FRAME = /^(import|from|use|package|(pub )?mod|impl|((public|final) )*class \w+ \{|class \w+:|[})\];]+$|r?("""|'''))/;

const holds = (parts: Lines[], line: number): boolean => parts.some((part) => line >= part.line && line <= part.lastLine);

interface FileToEmpty {
  path: string;
  functions: FunctionToEmpty[];
  isWhole: boolean;
}

function toEmpty(diff: Diff, change: ChangedFile, hunks: Hunk[]): FileToEmpty {
  const { path } = change;
  const text = diff.now(path)!;
  const tests = inlineTestLines(path, text);
  const starts = new Set(tokensOf(path, text).map(({ start }) => start));
  let offset = 0;
  const code = new Set<number>();
  for (const [index, line] of text.split('\n').entries()) {
    if (starts.has(offset + line.search(/\S/)) && line.trim() !== '' && !FRAME.test(line.trim())) code.add(index + 1);
    offset += line.length + 1;
  }
  const added = diff.addedLines(change).flatMap(({ line }) => (code.has(line) && !holds(tests, line) ? line : []));
  const all = functionsToEmpty(path, text);
  // Lines that went from the end of a function stand at the line after it.
  const gaps = hunks.filter((hunk) => hunk.path === path && hunk.added === '').map(({ line }) => line - 1);
  const changed = [...added, ...gaps];
  const functions = all.filter((each) => changed.some((line) => holds([each], line)));
  return { path, functions, isWhole: changed.every((line) => holds(functions, line)) };
}

export function emptyingsOf(diff: Diff, sources: ChangedFile[], hunks: Hunk[]): Emptyings {
  const files = sources.filter(({ path }) => languageOf(path)).map((change) => toEmpty(diff, change, hunks));
  const rewrite = (way: EmptyingWay): Rewrite =>
    files
      .filter(({ functions }) => functions.length > 0)
      .map(({ path, functions }) => {
        const edits = functions.map(({ exits: { [way]: exit } }) => ({
          start: exit.offset,
          end: exit.offset,
          replacement: exit.text,
        }));
        return [path, applyEdits(diff.now(path)!, edits)];
      });
  return {
    functions: files.flatMap(({ path, functions }) =>
      functions.map(({ name, line, exits }) => ({
        path,
        name,
        line,
        statements: { nothing: exits.nothing.statement, other: exits.other.statement, throw: exits.throw.statement },
      })),
    ),
    rewrites: { nothing: rewrite('nothing'), other: rewrite('other'), throw: rewrite('throw') },
    lacksOther: files.some(({ functions }) => functions.some(({ lacksOther }) => lacksOther)),
    whole: files.filter(({ isWhole }) => isWhole).map(({ path }) => path),
  };
}
