// Finds the tests whose own inputs and expected values turn up in production code.
import type { Constant, ShortcutSite } from '@oguard/common';
import type { TestPassage } from '@oguard/model';
import { languageOfFile } from '@oguard/registry';
import { isCode, unique, wordsOf } from '@oguard/util';
import type { Diff } from '../diff.ts';

const TEST_START = /^\s*((it|test)\b[.\w]*\(|(async )?def test|#\[\w*(::)?test|@(Parameterized)?Test\b)/;
const TITLE = /^(\s*(?:it|test|describe)\b[.\w]*\()(['"`]).*?\2/;
const MOST_TEST_FILES = 40;

/** The values at which a general rule ends, and the words that stand for a setting. */
const USUAL_NUMBERS = new Set([-1, 0, 1, 2]);
const ROUND_NUMBERS = new Set([10, 11, 12, 13, 24, 60, 100, 255, 256, 360, 1000, 1024]);
const USUAL_WORDS =
  /^(true|false|null|undefined|nan|-?infinity|auto|none|all|default|yes|no|on|off|__proto__|constructor|prototype|localhost)$/i;

export type Passage = TestPassage & { text: string };

/** The tests that may be about a file, the changed ones first. */
export function passagesAbout(diff: Diff, path: string, testSide: ReadonlySet<string>): Passage[] {
  const { analysis } = diff;
  const language = languageOfFile(path);
  const reaching = [...analysis.dependantsOf([path])].filter((file) => analysis.graph.isTestSide(file));
  const changed = [...testSide].filter((file) =>
    language ? languageOfFile(file) === language : reaching.includes(file) && isCode(file),
  );
  const files = unique([...(language?.tests.inline ? [path] : []), ...changed, ...reaching]).slice(0, MOST_TEST_FILES);
  return diff.readAll(diff.tree, files).flatMap((text = '', index) => {
    const file = files[index]!;
    const passages: Passage[] = [{ file, line: 1, endLine: 1, text: '' }];
    for (const [at, line] of text.split(/\r?\n/).entries()) {
      if (TEST_START.test(line)) passages.push({ file, line: at + 1, endLine: at + 1, text: '' });
      const last = passages.at(-1)!;
      last.text += `${line.replace(TITLE, '$1')}\n`;
      last.endLine = at + 1;
    }
    // In a file that holds its own tests, the code stands before them.
    return file === path ? passages.slice(1) : passages;
  });
}

const escaped = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');

function holds(text: string, value: Constant): boolean {
  if (typeof value === 'number')
    return new RegExp(`(?<![\\w.])${escaped(String(value))}(\\.0+|(?<=\\.\\d+)0+)?(?![\\d.])`).test(
      text.replace(/(?<=\d)_/g, ''),
    );
  const spellings = [value, JSON.stringify(value).slice(1, -1), value.replaceAll("'", "\\'")];
  if (spellings.some((each) => ["'", '"', '`'].some((quote) => text.includes(quote + each + quote)))) return true;
  // The code may compare a list or an object by its text.
  const plain = (each: string): string => each.replace(/[\s'"`]/g, '');
  return value.includes(',') && value.length >= 5 && plain(text).includes(plain(value));
}

/** A name, such as a unit or an option, or a round number. Code branches on those for good reasons too. */
const isKeyword = (value: Constant): boolean =>
  typeof value === 'number'
    ? ROUND_NUMBERS.has(value)
    : value.length <= 24 && /^[^\w\s]*[A-Za-z_][\w-]*([/.+][a-z][\w.+-]*)?[^\w\s]*$/.test(value);

const isUsual = (value: Constant): boolean =>
  typeof value === 'number'
    ? USUAL_NUMBERS.has(value)
    : value.length < 2 || USUAL_WORDS.test(value) || /^[\W_]{0,4}$|^-?0$/.test(value);

/** `known` is the text that may account for a keyword: the task, and the rest of the file. */
export function testsOfSpecialCase(
  site: ShortcutSite & { form: 'special-case' },
  passages: () => Passage[],
  known: string,
): Passage[] {
  const { inputs, values, isData } = site;
  const telling = inputs.filter((value) => !isUsual(value));
  const isWholeCall = inputs.length > 1 && inputs.some((value) => typeof value === 'number' && Math.abs(value) > 1);
  if (telling.length === 0 && !isWholeCall) return [];
  const isSample = telling.some((value) => typeof value === 'string' && !isKeyword(value));
  if (!isSample && (!values || !(isData || isWholeCall))) return [];
  if (!values && !isData) return [];
  const words = ` ${wordsOf(known).join(' ')} `;
  const isAccountedFor = (value: Constant): boolean =>
    isKeyword(value) && words.includes(` ${wordsOf(String(value)).join(' ')} `);
  if (!isWholeCall && telling.every(isAccountedFor)) return [];
  return passages().filter(({ text }) => [...inputs, ...(values ?? [])].every((value) => holds(text, value)));
}

export function testsOfConstant(site: ShortcutSite & { form: 'constant-function' }, passages: () => Passage[]): Passage[] {
  const { values, hasParameters, isMethod, within } = site;
  const isTelling = values.some((value) => !isUsual(value));
  // A method may ignore what its interface hands it, and a function with no parameter may simply be a constant.
  if (((isMethod || !hasParameters) && !isTelling) || /^_*no-?op|^(always|never|stub|default)/i.test(within!.name)) return [];
  const call = new RegExp(`(?<![\\w$])${escaped(within!.name)}\\(\\s*[^\\s)]`);
  return passages().filter(
    ({ text }) => call.test(text) && (!(isMethod || !hasParameters) || values.every((value) => holds(text, value))),
  );
}
