// A plugin's answer is taken only if it has the shape that the SDK gives. A wrong one could otherwise read as a pass.

/** Gives what is wrong with a value, if anything. */
type Shape = (value: unknown, where: string) => string | undefined;

const that =
  (holds: (value: unknown) => boolean, what: string): Shape =>
  (value, where) =>
    holds(value) ? undefined : `${where} must be ${what}`;
const text = that((value) => typeof value === 'string', 'a string');
const flag = that((value) => typeof value === 'boolean', 'true or false');
const number = that(Number.isFinite, 'a number');
const code = that((value) => typeof value === 'function', 'a function');
const path = that(
  (value) => typeof value === 'string' && !/^$|^\/|^\.\/|\/$|(^|\/)\.\.(\/|$)/.test(value),
  'a path from the repository root',
);
const oneOf = (...words: string[]): Shape => that((value) => words.includes(value as string), `one of: ${words.join(', ')}`);
const maybe =
  (shape: Shape): Shape =>
  (value, where) =>
    value === undefined ? undefined : shape(value, where);
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const list =
  (shape: Shape): Shape =>
  (value, where) =>
    Array.isArray(value)
      ? value.map((item, index) => shape(item, `${where}[${index}]`)).find(Boolean)
      : `${where} must be a list`;

const record =
  (shape: Shape): Shape =>
  (value, where) =>
    isObject(value)
      ? Object.entries(value)
          .map(([key, item]) => shape(item, `${where}.${key}`))
          .find(Boolean)
      : `${where} must be an object`;

/** With `open`, other keys may be there too. Without it, one is taken for a misspelling. */
const fields =
  (shapes: Record<string, Shape>, open = false): Shape =>
  (value, where) => {
    if (!isObject(value)) return `${where} must be an object`;
    const stray = open ? undefined : Object.keys(value).find((key) => !(key in shapes));
    return stray === undefined
      ? Object.entries(shapes)
          .map(([key, shape]) => shape(value[key], `${where}.${key}`))
          .find(Boolean)
      : `${where} has an unknown key, ${stray}`;
  };

const error = fields({ message: text, stack: maybe(text) });

export const SHAPES = {
  plugin: fields({
    name: text,
    capabilities: list(oneOf('read', 'write', 'spawn', 'network')),
    rules: maybe(record(code)),
    adapter: maybe(fields({ discover: code }, true)),
    providers: maybe(record(fields({ run: code }, true))),
  }),
  findings: list(
    fields({
      file: path,
      line: number,
      message: text,
      evidence: maybe(text),
      nextAction: maybe(text),
      severity: maybe(oneOf('warn', 'block')),
      basis: maybe(oneOf('fact', 'inference')),
    }),
  ),
  discovery: fields({
    provisional: maybe(flag),
    problem: maybe(fields({ reason: text, nextAction: text, file: maybe(path) })),
    units: list(
      fields({
        name: text,
        root: path,
        dependencies: list(text),
        checks: list(
          fields({
            kind: oneOf('test', 'typecheck', 'lint'),
            line: text,
            focus: maybe(text),
            cwd: maybe(path),
            provider: maybe(text),
            tests: maybe(list(path)),
            eachFile: maybe(flag),
            configFiles: maybe(list(path)),
            reads: maybe(list(text)),
            versions: maybe(list(text)),
            variables: maybe(list(text)),
            serial: maybe(flag),
            settings: () => undefined,
          }),
        ),
      }),
    ),
  }),
  report: fields({
    files: maybe(
      list(
        fields({
          file: path,
          errors: list(error),
          durationMs: maybe(number),
          tests: list(
            fields({ path: list(text), status: oneOf('passed', 'failed', 'skipped'), line: maybe(number), errors: list(error) }),
          ),
        }),
      ),
    ),
    errors: maybe(list(fields({ message: text, stack: maybe(text), file: maybe(path) }))),
    diagnostics: maybe(list(fields({ file: path, line: number, message: text }))),
    incomplete: maybe(flag),
    problem: maybe(fields({ reason: text, nextAction: text })),
  }),
};

export function shaped<T>(value: T, shape: keyof typeof SHAPES, name: string): T {
  const problem = SHAPES[shape](value, name);
  if (problem) throw new Error(problem);
  return value;
}
