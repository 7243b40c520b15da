// Finds text that may be an import of a form which the index does not read. dependency-cruiser says whether it is one.

export interface PossibleImport {
  specifier: string;
  line: number;
  /** In the list of AMD's `define` or `require`, in a JSDoc type, or as the first argument of some other function. */
  form: 'amd' | 'jsdoc' | 'call';
  /** For a call, the function's name. */
  callee?: string;
}

const AMD_LIST = /\b(?:define|require)\s*\(\s*(?:['"][^'"\n]*['"]\s*,\s*)?\[[^\]]*\]/g;
const STRING = /['"]([^'"\n]+)['"]/g;
/** AMD's loader gives these itself. */
const AMD_BUILT_INS = ['require', 'exports', 'module'];
const JSDOC_IMPORT = /@import\s[^'"@]{1,500}['"](\.\.\/[^'"\n]+)['"]/g;
const PATH_AS_ARGUMENT = /\(\s*['"`](\.\.?\/[^'"`$\n]+)['"`]/g;
const LONGEST_NAME = 60;

/** The names in the lists of AMD's `define([...])` and `require([...])`, with their offsets. */
export function amdNamesIn(source: string): { specifier: string; offset: number }[] {
  return Array.from(source.matchAll(AMD_LIST)).flatMap((call) => {
    const start = call[0].indexOf('[');
    return Array.from(call[0].slice(start).matchAll(STRING), (name) => ({
      specifier: name[1]!,
      offset: call.index + start + name.index,
    })).filter(({ specifier }) => !AMD_BUILT_INS.includes(specifier));
  });
}

/** `known` holds the specifiers that the index has read already. */
export function possibleImportsIn(
  source: string,
  lineAt: (offset: number) => number,
  known: ReadonlySet<string>,
): PossibleImport[] {
  const found: PossibleImport[] = [];
  const add = (specifier: string, offset: number, how: Pick<PossibleImport, 'form' | 'callee'>): void => {
    if (!known.has(specifier)) found.push({ specifier, line: lineAt(offset), ...how });
  };
  for (const { specifier, offset } of amdNamesIn(source)) add(specifier, offset, { form: 'amd' });
  for (const match of source.matchAll(JSDOC_IMPORT)) add(match[1]!, match.index, { form: 'jsdoc' });
  for (const match of source.matchAll(PATH_AS_ARGUMENT)) {
    if (known.has(match[1]!)) continue;
    const callee = /[\w$.]+$/.exec(source.slice(Math.max(0, match.index - LONGEST_NAME), match.index))?.[0];
    // The index reads every `import()` in code, so one that it lacks is in a comment.
    if (callee === 'import') add(match[1]!, match.index, { form: 'jsdoc' });
    else if (callee) add(match[1]!, match.index, { form: 'call', callee });
  }
  return found;
}
