// Reads a YAML or JSON file that a person wrote, and says where it is wrong.
import { blankComments, choose, clip, GuardError, lineFinder, parseYaml } from '@oguard/util';
import type { SchemaError, Validator } from './validators.ts';

const LARGEST_MB = 4;
const BOOLEANS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));
/** Keys that hold lists of globs, names or keys. One string there may list several, with commas or line breaks. */
const LISTS_OF_WORDS = ['paths', 'expected', 'sensitive', 'protected_branches', 'allow', 'deny', 'plugins', 'keys', 'approvers'];

export interface Read<T> {
  value: T;
  /** The line of a key, or of the nearest thing above it that is there. */
  lineOf(this: void, ...path: (string | number)[]): number;
  /** For a fault that the schema cannot express. */
  refuse(this: void, path: (string | number)[], problem: string, nextAction: string): never;
}

/** `name` is the file's path, as it should be shown. */
export function readDocument<T>(text: string, name: string, code: string, validate: Validator<T>): Read<T> {
  const lineAt = lineFinder(text);
  const fail = (offset: number, problem: string, nextAction: string): never => {
    const line = lineAt(offset);
    throw new GuardError(code, `${name}:${line}: ${problem}`, pastingFault(text, line) ?? nextAction, name);
  };
  if (text.length > LARGEST_MB << 20)
    throw new GuardError(code, `${name} is larger than ${LARGEST_MB} MB.`, `Shorten ${name}, or split it.`, name);
  // To YAML, a comment of JSON's would be a part of the next key or item.
  const parsed = parseYaml(blankComments(text), true);
  if (parsed.fault) {
    const { kind, offset, message, advice } = parsed.fault;
    const usual = 'Indent with spaces, and quote text that holds a colon or starts with a star.';
    fail(offset, message, advice ?? (kind === 'syntax' ? `Mend the YAML in ${name}. ${usual}` : `Simplify ${name}.`));
  }

  const value = tidied(parsed.value ?? {});
  const at = (path: (string | number)[]): number => parsed.offsetOf(path.map(String));
  while (!validate(value)) {
    const errors = validate.errors!;
    if (errors.filter((error) => mend(value, error)).length > 0) continue;
    const [fault, path] = [asMisspelling(errors[0]!), pathOf(errors[0]!)];
    // A fault of a whole mapping is shown at its first key.
    const key =
      fault.params.additionalProperty ?? (typeof fault.data === 'object' ? Object.keys(fault.data ?? {})[0] : undefined);
    fail(at(key === undefined ? path : [...path, key]), ...explain(fault, path, name));
  }
  return {
    value,
    lineOf: (...path) => lineAt(at(path)),
    refuse: (path, problem, nextAction) => fail(at(path), `${path.join('.')} ${problem}`, nextAction),
  };
}

/** What copying from a page or a chat leaves behind, where the parser would blame something else. */
function pastingFault(text: string, line: number): string | undefined {
  const written = text.split(/\r\n?|\n/, line)[line - 1] ?? '';
  if (written.startsWith('```')) return 'Remove the Markdown fence around it.';
  return /^ *\u00A0|[:-]\u00A0/.test(written) ? 'Replace the no-break spaces on that line with plain ones.' : undefined;
}

/** `key:` with nothing after it means that the key is left out, and `paths: a, b` means two paths. */
function tidied(value: unknown, key = ''): unknown {
  if (typeof value === 'string' && LISTS_OF_WORDS.includes(key)) return itemsIn(value);
  if (Array.isArray(value)) return value.map((item) => tidied(item));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, inner]) => inner !== null)
      .map(([name, inner]) => [name, tidied(inner, name)]),
  );
}

function itemsIn(text: string): string | string[] {
  const items = text
    .replace(/\{[^{}\n]*\}|, /g, (token) => (token === ', ' ? '\n' : token))
    .split('\n')
    .map((item) => item.trim())
    .filter(Boolean);
  return items.length > 1 ? items : text;
}

const pathOf = ({ instancePath }: SchemaError): string[] =>
  instancePath
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

/** Corrects what can mean only one thing: a value's letter case, `yes` for `true`, or one item where a list belongs. */
function mend(root: unknown, error: SchemaError): boolean {
  const [path, better] = [pathOf(error), meantBy(error)];
  if (better === undefined || path.length === 0) return false;
  const holder = path.slice(0, -1).reduce((inner, step) => (inner as Record<string, unknown>)[step], root);
  (holder as Record<string, unknown>)[path.at(-1)!] = better;
  return true;
}

function meantBy({ data, keyword, params }: SchemaError): unknown {
  const lower = typeof data === 'string' ? data.trim().toLowerCase() : '';
  if (keyword === 'enum') return params.allowedValues!.includes(lower) ? lower : undefined;
  if (keyword !== 'type') return undefined;
  if (params.type === 'boolean') return BOOLEANS.get(lower);
  return params.type === 'array' && typeof data === 'object' ? [data] : undefined;
}

/** A key that is missing has usually been misspelt, and the misspelling is what to point at. */
function asMisspelling(error: SchemaError): SchemaError {
  const valid = error.parentSchema.properties ?? {};
  const stray = error.keyword === 'required' ? Object.keys(error.data as object).find((key) => !(key in valid)) : undefined;
  return stray === undefined ? error : { ...error, keyword: 'additionalProperties', params: { additionalProperty: stray } };
}

function explain({ keyword, params, parentSchema, data, message }: SchemaError, path: string[], name: string): [string, string] {
  const where = path.length > 0 ? path.join('.') : 'the file';
  if (keyword === 'additionalProperties')
    return [
      `${where} has an unknown key, ${clip(params.additionalProperty!, 100)}`,
      choose(params.additionalProperty!, Object.keys(parentSchema.properties ?? {})),
    ];
  if (keyword === 'enum')
    return [`${where} cannot be ${clip(JSON.stringify(data), 100)}`, choose(String(data), params.allowedValues!.map(String))];
  if (keyword === 'required')
    return [
      `${where} lacks the key ${params.missingProperty}`,
      `Add ${params.missingProperty === 'version' ? '`version: 1`' : params.missingProperty} to ${name}.`,
    ];
  if (keyword.endsWith('Properties'))
    return [`${where} must have exactly one key`, `Give it one of: ${Object.keys(parentSchema.properties ?? {}).join(', ')}.`];
  // A number's description gives its unit.
  const unit = params.type === 'number' && parentSchema.description ? ` Write a plain number: ${parentSchema.description}` : '';
  return [`${where} ${keyword === 'pattern' ? 'must not be empty' : message}`, `Correct it in ${name}.${unit}`];
}
