const MOST_ALTERNATIVES = 512;
const LONGEST_BRACES = 2000;
const MOST_STARS = 6;

export const isGlob = (text: string): boolean => /[*?]|\[.+\]|[!@+]\(/.test(text);

/** A shell pattern as the source of a regular expression. `any` is what one character may be. */
export function patternSource(pattern: string, any = '.'): string {
  // Many stars make matching slow, and matching too much is the safe side.
  if (pattern.split(/\*+/).length > MOST_STARS + 1) return '.*';
  return pattern.replace(
    /([!@+])\(([^()]*)\)|\*+|\?|\[[!^]?[\w.-]+\]|[.+^$(){}|[\]\\]/g,
    (token, kind?: string, list?: string) => {
      const choices = list?.split('|').map((choice) => patternSource(choice, any));
      if (choices) return kind === '!' ? `(?!(?:${choices.join('|')})$)${any}*` : `(?:${choices.join('|')})`;
      if (token.startsWith('*')) return token === '*' ? `${any}*` : '.*';
      if (token === '?') return any;
      return token.length > 1 ? token.replace('[!', '[^') : `\\${token}`;
    },
  );
}

/** A pattern that makes no sense matches everything. */
export function toRegExp(source: string, flags = ''): RegExp {
  try {
    return new RegExp(source, `s${flags}`);
  } catch {
    return /(?:)/;
  }
}

export const matcher = (pattern: string, any = '.', flags = ''): RegExp => toRegExp(`^${patternSource(pattern, any)}$`, flags);

/** `a{b,c}` as `ab` and `ac`. A range, or too many alternatives, becomes a star. */
export function expandBraces(text: string): string[] {
  if (text.length > LONGEST_BRACES) return ['*'];
  let texts = [text.replace(/\{-?\w+\.\.-?\w+(\.\.\d+)?\}/g, '*')];
  const innermost = /\{([^{},]*,[^{}]*)\}/;
  while (texts.some((each) => innermost.test(each))) {
    const crowded = texts.length > MOST_ALTERNATIVES;
    texts = texts.flatMap((each) => {
      const choices = innermost.exec(each)?.[1]?.split(',');
      return choices ? (crowded ? ['*'] : choices).map((choice) => each.replace(innermost, () => choice)) : [each];
    });
  }
  return [...new Set(texts)];
}
