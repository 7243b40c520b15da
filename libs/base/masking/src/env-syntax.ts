// What an env file's values may be. Node, dotenv, Vite, Next, Nx and shells each read such a file a little differently, so every reading counts.

export type Variable = [name: string, value: string];

const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?["']?([A-Za-z_][\w.-]*)["']?[ \t]*(?:=|:(?=[ \t"']))[ \t]*/gm;
const REFERENCE = /\\\$|\$\{(\w+)(?:(:?[-+])((?:[^{}]|\{\w+\}){0,500}))?\}|\$(\w+)/g;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** Values that name each other could grow without end. */
const LONGEST_VALUE = 32_000;
const DEEPEST_REFERENCE = 20;

/** Each variable once for every way in which its value can be read. Of one variable's readings, the likeliest comes last. */
export function readingsIn(content: string): Variable[] {
  const text = content.replace(/\r\n?/g, '\n');
  return [...text.matchAll(ASSIGNMENT)].flatMap((match) =>
    [...new Set(valuesAt(text, match.index + match[0].length))].map((value): Variable => [match[1]!, value]),
  );
}

function valuesAt(text: string, start: number): string[] {
  const lineEnd = text.indexOf('\n', start);
  const line = text.slice(start, lineEnd < 0 ? undefined : lineEnd).trim();
  const quote = line[0] ?? '';
  const firstClose = /["'`]/.test(quote) ? text.indexOf(quote, start + 1) : -1;
  // Without quotes, some end a value at any `#`, some at one after a blank, and some not at all.
  if (firstClose < 0) return [line, line.split(/\s#/)[0]!.trim(), line.split('#')[0]!.trim()];

  let close = firstClose;
  while (close >= 0 && text[close - 1] === '\\') close = text.indexOf(quote, close + 1);
  const body = text.slice(start + 1, close < 0 ? firstClose : close);
  const hasInnerQuotes = line.endsWith(quote) && line.length > body.length + 2;
  return [
    ...(hasInnerQuotes ? [line.slice(1, -1)] : []),
    text.slice(start + 1, firstClose),
    body.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter),
    body.replace(/\\([nr])/g, (_, letter: string) => ESCAPES[letter]!),
    body,
  ];
}

/** The same variables, and what they become once `$NAME` and `${NAME:-default}` are filled in from `others` or from each other. */
export function withExpansions(variables: Variable[], others: Record<string, string | undefined>): Variable[] {
  const referring = variables.filter(([, value]) => value.includes('$'));
  if (referring.length === 0) return variables;
  const own = new Map(variables);
  // Tools differ in whether the file's own value wins.
  const lookUps = [(name: string) => own.get(name) ?? others[name], (name: string) => others[name] ?? own.get(name)];
  const expansions = lookUps
    .map(expanderFor)
    .flatMap((expand) => referring.map(([name, value]): Variable => [name, expand(value)]));
  return [...variables, ...expansions];
}

function expanderFor(lookUp: (name: string) => string | undefined): (value: string) => string {
  const known = new Map<string, string>();
  const valueOf = (name: string, depth: number): string => {
    if (!known.has(name) && depth < DEEPEST_REFERENCE) {
      // A variable that names itself gets nothing.
      known.set(name, '');
      known.set(name, expand(lookUp(name) ?? '', depth + 1));
    }
    return known.get(name) ?? '';
  };
  const expand = (value: string, depth = 0): string => {
    let room = LONGEST_VALUE;
    return value.replace(REFERENCE, (whole, braced?: string, operator?: string, other: string = '', bare?: string) => {
      if (whole === '\\$') return '$';
      const named = valueOf(braced ?? bare!, depth);
      const takesOther = operator !== undefined && operator.endsWith('+') === (named !== '');
      const filled = takesOther ? expand(other, depth + 1) : named;
      return (room -= filled.length) < 0 ? '' : filled;
    });
  };
  return (value) => expand(value);
}

/** Whether a file of any name is written as an env file. */
export function looksLikeEnvFile(content: string): boolean {
  const lines = content.split('\n', 50).filter((line) => !/^\s*(#|$)/.test(line));
  const assignments = lines.filter((line) => /^\s*(export\s+)?[A-Z_][A-Z\d_]*\s*=/.test(line));
  return assignments.length > 0 && assignments[0] === lines[0];
}
