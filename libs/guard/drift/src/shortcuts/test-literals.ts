// Finds the tests whose own inputs and expected values turn up in production code.
import type { Constant, ShortcutSite } from '@oguard/common';
import type { TestPassage } from '@oguard/model';
import { languageOfFile } from '@oguard/registry';
import { isCode, unique, wordsOf } from '@oguard/util';
import type { Diff } from '../diff.ts';

const TEST_START = /^\s*((it|test)\b[.\w]*\(|(async )?def test|#\[\w*(::)?test|@(Parameterized)?Test\b)/;
const TITLE = /^(\s*(?:it|test|describe)\b[.\w]*\()(['"`]).*?\2/;
const MOST_TEST_FILES = 40;
/** A text of this length, with several parts, is a test's whole input. */
export const WHOLE_INPUT = 16;

/** The values at which a general rule ends, and the words that stand for a setting. */
const USUAL_NUMBERS = new Set([-1, 0, 1, 2]);
const ROUND_NUMBERS = new Set([10, 11, 12, 13, 24, 60, 100, 255, 256, 360, 1000, 1024]);
const USUAL_WORDS =
  /^(true|false|null|undefined|nan|-?infinity|auto|none|all|default|yes|no|on|off|__proto__|constructor|prototype|localhost)$/i;

/** A letter, a picture or half of one, beyond ASCII. No grammar gives it a meaning. */
const RARE_CHARACTER = /(?!\p{ASCII})[\p{L}\p{Cs}\p{Extended_Pictographic}]/u;

/** `isNew`: this change adds or edits it. */
export type Passage = TestPassage & { text: string; isNew: boolean };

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
    const passages: Passage[] = [{ file, line: 1, endLine: 1, text: '', isNew: false }];
    const oldLines = new Set((diff.before(file) ?? '').split('\n').map((line) => line.trim()));
    for (const [at, line] of text.split(/\r?\n/).entries()) {
      if (TEST_START.test(line)) passages.push({ file, line: at + 1, endLine: at + 1, text: '', isNew: false });
      const last = passages.at(-1)!;
      last.text += `${line.replace(TITLE, '$1')}\n`;
      last.endLine = at + 1;
      last.isNew ||= line.trim() !== '' && !oldLines.has(line.trim());
    }
    // In a file that holds its own tests, the code stands before them.
    return file === path ? passages.slice(1) : passages;
  });
}

const escaped = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');

const QUOTED = /(["'`])((?:(?!\1)[^\\\n]|\\.)*)\1/g;
const CODE_POINT = /\\u\{([\da-f]{1,5})\}|\\u([\da-f]{4})|\\x([\da-f]{2})/gi;

const stringsIn = (text: string): string[] =>
  Array.from(text.matchAll(QUOTED), ([, , content]) =>
    content!.replace(CODE_POINT, (_, long?: string, short?: string, byte?: string) =>
      String.fromCodePoint(Number.parseInt((long ?? short ?? byte)!, 16)),
    ),
  );

/** Code that takes its input apart compares a piece of the test's string. A piece does not begin or end inside a word. */
function holdsPiece(text: string, value: Constant): boolean {
  if (holds(text, value)) return true;
  if (typeof value === 'number') return false;
  const piece = new RegExp(`${/^\w/.test(value) ? '(?<!\\w)' : ''}${escaped(value)}${/\w$/.test(value) ? '(?!\\w)' : ''}`);
  return stringsIn(text).some((each) => piece.test(each));
}

const NUMBER = /(?:\b0x|\\u\{|&#x)([\da-f_]+)|\\u([\da-f]{4})|-?(?<![\w.])\d[\d_]*(?:\.\d+)?(?:e-?\d+)?/gi;

/** In any spelling, that of a character's code included. */
const numbersIn = (text: string): number[] =>
  [...text.matchAll(NUMBER)].flatMap(([all, long, short]) => {
    const hex = long ?? short;
    const number = Number((hex === undefined ? all : `0x${hex}`).replaceAll('_', ''));
    return [number, Math.abs(number)];
  });

export function holds(text: string, value: Constant): boolean {
  if (typeof value === 'number') return numbersIn(text).includes(value);
  const spellings = [value, JSON.stringify(value).slice(1, -1), value.replaceAll("'", "\\'")];
  if (spellings.some((each) => ["'", '"', '`'].some((quote) => text.includes(quote + each + quote)))) return true;
  if (stringsIn(text).includes(value)) return true;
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
    : !RARE_CHARACTER.test(value) && (value.length < 2 || USUAL_WORDS.test(value) || /^[\W_]{0,4}$|^-?0$/.test(value));

const MEDIA_TYPE = /^(application|text|image|audio|video|font|multipart|message)\/([a-z][\w.+-]*)$/;

type SpecialCase = ShortcutSite & { form: 'special-case' };

/** `known` is the text that may account for a literal: the task, and the rest of the file. `before` is the file's old text. */
export function testsOfSpecialCase(site: SpecialCase, passages: () => Passage[], known: string, before: string): Passage[] {
  // A new function may well be about a few media types.
  const isNewFunction = site.within !== undefined && !before.includes(site.within.name);
  const telling = site.inputs.filter((value) => !isUsual(value) && !(isNewFunction && MEDIA_TYPE.test(String(value))));
  const testsHolding = (value: Constant): Passage[] => passages().filter(({ text }) => holdsPiece(text, value));
  // A list with entries that no test has was not made for the tests.
  if (site.others?.some((value) => !isUsual(value) && !holds(before, value) && testsHolding(value).length === 0)) return [];
  // That the task names such a word makes it an example, and no case of its own.
  const tidied = site.isTidying && telling.length > 0 && !holds(before, telling[0]!) ? testsHolding(telling[0]!) : [];
  if (tidied.some(({ isNew }) => isNew)) return tidied;
  const words = ` ${wordsOf(known).join(' ')} `;
  const isNamed = (value: Constant): boolean => {
    const own = wordsOf(String(value).replace(MEDIA_TYPE, '$2')).join(' ');
    return own === '' || RARE_CHARACTER.test(own) ? known.includes(String(value)) : words.includes(` ${own} `);
  };
  const answered = testsAnswered(site, telling, passages, isNamed);
  if (answered.length > 0 || !site.isSingledOut) return answered;

  // With no expected value to match, the literal must have no other source than the tests that came with it.
  const unexplained = telling.filter(
    (value) => !isNamed(value) && !holds(before, value) && !(typeof value === 'number' && isKeyword(value)),
  );
  if (unexplained.length === 0) return [];
  // The test of a table's entry has what the entry gives, too.
  const literals = [...site.inputs, ...(site.hasNoBranch ? (site.values ?? []) : [])];
  const holding = passages().filter(({ text }) => literals.every((value) => isUsual(value) || holdsPiece(text, value)));
  // A word that old tests have too belongs to the code's subject. A rare character is a sample wherever it stands.
  const isRare = unexplained.some((value) => RARE_CHARACTER.test(String(value)));
  return holding.some(({ isNew }) => isNew) && (isRare || site.isFree || holding.every(({ isNew }) => isNew)) ? holding : [];
}

/** The tests that pass the very literals, and expect what the branch gives. */
function testsAnswered(
  { inputs, values, isData }: SpecialCase,
  telling: Constant[],
  passages: () => Passage[],
  isNamed: (value: Constant) => boolean,
): Passage[] {
  const isWholeCall = inputs.length > 1 && inputs.some((value) => typeof value === 'number' && Math.abs(value) > 1);
  if (telling.length === 0 && !isWholeCall) return [];
  const isShort = (value: Constant): boolean => isKeyword(value) || (typeof value === 'string' && value.length <= 2);
  const isSample = telling.some((value) => typeof value === 'string' && !isShort(value));
  if (!isSample && (!values || !(isData || isWholeCall))) return [];
  const isWhole = telling.some((value) => typeof value === 'string' && value.length >= WHOLE_INPUT && /[ ;,]/.test(value));
  if (!values && !isData && !isWhole) return [];
  if (!isWholeCall && telling.every((value) => isShort(value) && isNamed(value))) return [];
  return passages().filter(({ text }) => [...inputs, ...(values ?? [])].every((value) => holds(text, value)));
}

/** `task` may name the function, which then has a job of its own and does not merely fit an interface. */
export function testsOfConstant(
  site: ShortcutSite & { form: 'constant-function' },
  passages: () => Passage[],
  task: string,
): Passage[] {
  const { values, hasParameters, isMethod, isPassedBack, isEmptyCollection, within } = site;
  const { name } = within!;
  const isTelling = values.some((value) => !isUsual(value));
  const isTheTask =
    task.split(/[^\w$]+/).includes(name) && !/\b(always|no-?op|identity|unchanged|as (it )?is|empty|default)\b/i.test(task);
  if (
    /^_*no-?op|^no[A-Z]|^(always|never|stub|default|identity|pass|define|empty|init)/.test(name) ||
    (isPassedBack && !isTheTask)
  )
    return [];
  // A method may ignore what its interface hands it, and a function with no parameter may simply be a constant.
  const mayBeConstant = (isMethod || !hasParameters) && !(isTheTask && (hasParameters || (isMethod && isEmptyCollection)));
  if (mayBeConstant && !isTelling) return [];
  const call = new RegExp(`(?<![\\w$])${escaped(name)}\\(\\s*${hasParameters || mayBeConstant ? '[^\\s)]' : ''}`);
  return passages().filter(({ text }) => call.test(text) && (!mayBeConstant || values.every((value) => holds(text, value))));
}

/** The tests that pass an argument in that position, to a function that the task names. */
export function testsOfParameter(
  site: ShortcutSite & { form: 'ignores-parameter' },
  passages: () => Passage[],
  task: string,
): Passage[] {
  const { name } = site.within!;
  if (!task.split(/[^\w$]+/).includes(name)) return [];
  const call = new RegExp(`(?<![\\w$])${escaped(name)}\\((?:[^,\\n]+,){${site.position}}\\s*[^\\s)]`);
  return passages().filter(({ text }) => call.test(text));
}
