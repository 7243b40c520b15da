// Lists what a file imports, in any language.
import { isUnread, linkTarget } from '@oguard/git';
import { IMPORT_IN_TEXT, isParsed, scanJavaScript, variablesIn, type Scan } from '@oguard/javascript';
import { languageOfFile } from '@oguard/registry';
import { unique } from '@oguard/util';

export const UNREAD_IMPORT = 'what could not be read';

/** A link stands for its target. A file that was not read may import anything, and a large one is searched as text. */
function scanUnparsed(text: string): Scan {
  const target = linkTarget(text);
  if (target !== undefined) return { imports: [{ specifier: `./${target}`, line: 1, kind: 'optional' }] };
  if (isUnread(text)) return { imports: [{ specifier: UNREAD_IMPORT, line: 1 }] };
  const specifiers = unique(Array.from(text.matchAll(IMPORT_IN_TEXT), (match) => match[1]!));
  return {
    imports: specifiers.map((specifier) => ({ specifier, line: 1, kind: 'optional' })),
    opaque: 'code too large to parse',
  };
}

export function scanFile(path: string, text: string): Scan {
  if (!isParsed(text)) return scanUnparsed(text);
  const language = languageOfFile(path);
  const scan: Scan = language?.imports.scan(path, text) ?? scanJavaScript(path, text);
  const variables = variablesIn(text, language?.imports.variables);
  return variables.length > 0 ? { ...scan, variables } : scan;
}
