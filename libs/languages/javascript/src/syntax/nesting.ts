// A guess at how deep a file's syntax tree is, from its text. It errs high, and only decides whether to find out.

/** A bracket, and what has been strung together inside it. */
interface Level {
  /** Operators in the expression at hand. */
  chain: number;
  /** Open tags and type arguments, which a comma does not end. */
  angles: number;
  /** `else`, which a semicolon does not end. */
  branches: number;
}

const TOKENS =
  /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?|`[^`\\]*(?:\\[^][^`\\]*)*`?|\/\/.*|\/\*[^]*?(?:\*\/|$)|<\/|\/>|\belse\b|(?<=[\w)\]}'"`]\r?)\n(?=\s*[\w@])|[-+*/%&|^?!=.()[\]{}<;,]/g;

/** The offset at which brackets and chains of operators may come to more than `most` levels. */
export function mayExceedAt(source: string, most: number): number | undefined {
  const outer: Level[] = [];
  let level: Level = { chain: 0, angles: 0, branches: 0 };
  let above = 0;
  const sumOf = ({ chain, angles, branches }: Level): number => 1 + chain + 2 * angles + branches;
  TOKENS.lastIndex = 0;
  for (let token; (token = TOKENS.exec(source)?.[0]);) {
    if ('([{'.includes(token)) {
      level.chain++;
      above += sumOf(level);
      outer.push(level);
      level = { chain: 0, angles: 0, branches: 0 };
    } else if (')]}'.includes(token)) {
      if (outer.length > 0) above -= sumOf((level = outer.pop()!));
    } else if (token === ';' || token === '\n') level.chain = level.angles = 0;
    else if (token === ',') level.chain = 0;
    else if (token === '<') level.angles++;
    else if (token === '</' || token === '/>') [level.chain, level.angles] = [0, Math.max(0, level.angles - 1)];
    else if (token === 'else') level.branches++;
    else if (token.length === 1) level.chain++;
    if (above + sumOf(level) > most) return TOKENS.lastIndex - 1;
  }
  return undefined;
}
