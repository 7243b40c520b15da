// Finds the changes of which no test can be asked.
import type { ChangedFile, Command, Suite, Untestable } from '@oguard/model';
import { isCode, isInside, isProse, languageOf } from '@oguard/util';
import { oldPathOf, type Diff } from './diff.ts';

const STYLE_SHEET = /\.(p?css|postcss|s[ac]ss|less|styl(us)?)$/i;
const IMAGE_OR_FONT = /\.(png|jpe?g|gif|webp|avif|bmp|ico|svg|woff2?|[ot]tf|eot)$/i;
const MARKUP = /\.(vue|svelte|astro|html?)$/i;

/** The parts of a component or a page that only say how it looks. A value that is computed is logic, and is none of them. */
const STYLE_BLOCK = /^[ \t]*<style\b[^>]*>[^]*?<\/style>/gim;
const STYLE_ATTRIBUTE = /\s(?:class|className|style)=(?:"[^"{}]*"|'[^'{}]*')/g;
const STYLE_OBJECT = /\sstyle=\{\{(?:\s*[\w$]+:\s*(?:'[^']*'|"[^"]*"|-?[\d.]+)\s*,?)*\s*\}\}/g;
const STYLE_TEMPLATE = /\b(styled(?:\.\w+|\(\w+\))|css|keyframes|createGlobalStyle)`([^`]*)`/g;
const MARKUP_COMMENT = /<!--[^]*?-->/g;
/** The content of an element that holds only text and simple values. In the elements that are left out, text is code or data. */
const ELEMENT_TEXT = /(?<!=)>((?:[^<>{}]|\{\{[^<>{}]*\}\}|\{[^<>{}]*\})+)(?=<\/(?!script|style|option|textarea)[a-z])/gi;
const SCRIPT_OR_FRONT_MATTER = /(<script\b[^]*?<\/script>|^---[^]*?\n---)/i;

/** What a styled template computes. One with nested braces or templates is kept whole. */
function computedParts(whole: string, tag: string, css: string): string {
  const parts = css.match(/\$\{[^{}]*\}/g) ?? [];
  return parts.length === css.split('${').length - 1 ? `${tag} ${parts.join()}` : whole;
}

function withoutStyle(path: string, text: string): string {
  const code = text.replace(STYLE_TEMPLATE, computedParts);
  if (MARKUP.test(path)) return code.replace(STYLE_BLOCK, '').replace(STYLE_ATTRIBUTE, '');
  return /\.[jt]sx$/.test(path) ? code.replace(STYLE_ATTRIBUTE, '').replace(STYLE_OBJECT, '') : code;
}

/** Keeps the values that a text shows, and that there is a text. */
const withoutWords = (markup: string): string =>
  markup.replace(ELEMENT_TEXT, (whole, text: string) =>
    text.trim() ? `>text${text.match(/\{[^{}]*\}/g)?.join() ?? ''}` : whole,
  );

function withoutWording(path: string, text: string): string {
  if (!MARKUP.test(path)) return /\.[jt]sx$/.test(path) ? withoutWords(text) : text;
  return text
    .split(SCRIPT_OR_FRONT_MATTER)
    .map((part, index) => (index % 2 === 0 ? withoutWords(part) : part))
    .join('');
}

const withoutComments = (path: string, text: string): string => (MARKUP.test(path) ? text.replace(MARKUP_COMMENT, '') : text);

/** Layout is left out only where it can mean nothing: in blank lines, and at the ends of lines and tags. */
const tidied = (text: string): string =>
  text
    .replace(/\s+/g, (space, at: number) => {
      if (!space.includes('\n')) return space;
      return /^\/?>/.test(text.slice(at + space.length, at + space.length + 2)) ? '' : '\n';
    })
    .trim();

function styleOrProse(diff: Diff, change: ChangedFile): Untestable | undefined {
  const { path, status, cosmetic } = change;
  if (STYLE_SHEET.test(path) || IMAGE_OR_FONT.test(path)) return 'style';
  if (isProse(path) || cosmetic) return 'prose';
  if (status !== 'modified' || !(isCode(path) || MARKUP.test(path))) return undefined;
  const [before, after] = [diff.before(oldPathOf(change))!, diff.now(path)!].map((text) => withoutComments(path, text)) as [
    string,
    string,
  ];
  if (MARKUP.test(path) && tidied(before) === tidied(after)) return 'prose';
  const [old, now] = [withoutStyle(path, before), withoutStyle(path, after)];
  const hasStyle = old !== before || now !== after;
  if (tidied(old) === tidied(now)) return hasStyle ? 'style' : undefined;
  return tidied(withoutWording(path, old)) === tidied(withoutWording(path, now)) ? 'wording' : undefined;
}

/** Whether a test command could run a test of this file. A command that the guard cannot read may run anything. */
function canTest({ tool, provided }: Command, path: string): boolean {
  if (tool === 'other' || (provided && provided.language === undefined)) return true;
  const language = languageOf(path);
  return provided?.language === language || (language === undefined && !isCode(path));
}

/** By path. Tests and what serves them are not in it. */
export function untestableChanges(diff: Diff, testSide: ReadonlySet<string>, suites: Suite[]): Map<string, Untestable> {
  const { projects, obstacle } = diff.analysis.model;
  const tested = projects.filter(({ commands }) => commands.some(({ kind }) => kind === 'test'));
  const hasRunner = (path: string): boolean =>
    obstacle !== undefined ||
    suites.some(({ command }) => command.endToEnd && isInside(path, command.cwd)) ||
    tested.some(
      ({ root, commands }) => isInside(path, root) && commands.some((each) => each.kind === 'test' && canTest(each, path)),
    );
  const found = new Map<string, Untestable>();
  for (const change of diff.work.filter(({ path }) => !testSide.has(path))) {
    const why = styleOrProse(diff, change) ?? (hasRunner(change.path) ? undefined : 'no-runner');
    if (why) found.set(change.path, why);
  }
  return found;
}
