import { choose, GuardError, messageOf, type SchemaError, type Validator } from '@oguard/model';
import { isMap, isNode, isSeq, LineCounter, parseDocument, visit, type Document } from 'yaml';

const MOST_ALIASES = 1000;

export interface Read<T> {
  value: T;
  /** The line of a key, or of the nearest thing above it that is there. */
  lineOf(this: void, ...path: (string | number)[]): number;
  /** For a fault that the schema cannot express. */
  refuse(this: void, path: (string | number)[], problem: string, nextAction: string): never;
}

/** Reads YAML that people wrote, and says where and how it is wrong. `name` is the file's path, as it should be shown. */
export function readDocument<T>(text: string, name: string, code: string, validate: Validator<T>): Read<T> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
  });
  const fail = (offset: number, problem: string, nextAction: string): never => {
    throw new GuardError(code, `${name}:${Math.max(1, lineCounter.linePos(offset).line)}: ${problem}`, nextAction);
  };
  const [syntax] = document.errors;
  if (syntax)
    fail(
      syntax.pos[0],
      `not valid YAML: ${syntax.message}`,
      `Mend the YAML in ${name}. Indent with spaces, and quote text that holds a colon or starts with a star.`,
    );
  visit(document, {
    // `0123456` may be a commit. The schema turns text into a number where one belongs.
    Scalar(_key, scalar) {
      if (typeof scalar.value === 'number') scalar.value = scalar.source;
    },
    Alias(_key, alias) {
      if (!alias.resolve(document))
        fail(
          alias.range?.[0] ?? 0,
          `*${alias.source} is read as a YAML alias`,
          'Put quotes around a value that starts with a star.',
        );
    },
  });

  let value: unknown;
  try {
    value = withoutEmptyKeys(document.toJS({ maxAliasCount: MOST_ALIASES }) ?? {});
  } catch (error) {
    fail(0, messageOf(error), `Simplify ${name}.`);
  }
  while (!validate(value)) {
    const error = validate.errors![0]!;
    const path = error.instancePath
      .split('/')
      .slice(1)
      .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
    if (mend(value, path, error)) continue;
    const fault = asMisspelling(error);
    fail(offsetOf(document, path, fault.params.additionalProperty), ...explain(fault, path, name));
  }
  const at = (path: (string | number)[]): number => offsetOf(document, path.slice(0, -1).map(String), String(path.at(-1)));
  return {
    value,
    lineOf: (...path) => Math.max(1, lineCounter.linePos(at(path)).line),
    refuse: (path, problem, nextAction) => fail(at(path), `${path.join('.')} ${problem}`, nextAction),
  };
}

/** `key:` with nothing after it means that the key is left out. */
function withoutEmptyKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmptyKeys);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, inner]) => inner !== null)
      .map(([key, inner]) => [key, withoutEmptyKeys(inner)]),
  );
}

/** Corrects what can mean only one thing: a value's letter case, or one item where a list belongs. */
function mend(root: unknown, path: string[], error: SchemaError): boolean {
  const { data, keyword, params } = error;
  const lower = typeof data === 'string' ? data.trim().toLowerCase() : undefined;
  const isItem = keyword === 'type' && params.type === 'array' && typeof data === 'object';
  const better = keyword === 'enum' && params.allowedValues?.includes(lower) ? lower : isItem ? [data] : undefined;
  if (better === undefined || path.length === 0) return false;
  const holder = path.slice(0, -1).reduce((inner, step) => (inner as Record<string, unknown>)[step], root);
  (holder as Record<string, unknown>)[path.at(-1)!] = better;
  return true;
}

/** A key that is missing has usually been misspelt, and the misspelling is what to point at. */
function asMisspelling(error: SchemaError): SchemaError {
  const valid = error.parentSchema.properties ?? {};
  const stray = error.keyword === 'required' ? Object.keys(error.data as object).find((key) => !(key in valid)) : undefined;
  return stray === undefined ? error : { ...error, keyword: 'additionalProperties', params: { additionalProperty: stray } };
}

function offsetOf(document: Document, path: string[], key: string | undefined): number {
  const node = document.getIn(path, true);
  const keyNode = isMap(node) ? node.items.find((pair) => String(pair.key) === key)?.key : undefined;
  const found = [keyNode, isSeq(node) ? node.items[Number(key)] : undefined, node].find(isNode);
  return found?.range?.[0] ?? (path.length > 0 ? offsetOf(document, path.slice(0, -1), undefined) : 0);
}

function explain({ keyword, params, parentSchema, data, message }: SchemaError, path: string[], name: string): [string, string] {
  const where = path.length > 0 ? path.join('.') : 'the file';
  if (keyword === 'additionalProperties')
    return [
      `${where} has an unknown key, ${params.additionalProperty}`,
      choose(params.additionalProperty!, Object.keys(parentSchema.properties ?? {})),
    ];
  if (keyword === 'enum')
    return [`${where} cannot be ${JSON.stringify(data)}`, choose(String(data), params.allowedValues!.map(String))];
  if (keyword === 'required')
    return [
      `${where} lacks the key ${params.missingProperty}`,
      `Add ${params.missingProperty === 'version' ? '`version: 1`' : params.missingProperty} to ${name}.`,
    ];
  if (keyword.endsWith('Properties'))
    return [`${where} must have exactly one key`, `Give it one of: ${Object.keys(parentSchema.properties ?? {}).join(', ')}.`];
  return [`${where} ${keyword === 'pattern' ? 'must not be empty' : message}`, `Correct it in ${name}.`];
}
