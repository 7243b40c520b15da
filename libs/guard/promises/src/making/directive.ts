// Validated by hand, as a generated validator is too large for a hook to load.
import { parseLenientJson } from '@oguard/os';
import { choose, clip } from '@oguard/util';
import type { Directive } from '../record.ts';

const LIMITS = { bytes: 4096, text: 300, predicates: 8 };
const KINDS = ['test', 'build', 'typecheck', 'lint', 'browser', 'inspection', 'other'];

class Invalid extends Error {}

type Check = (value: unknown, name: string) => void;
/** A key that ends in `?` may be left out. */
type Shape = Record<string, Check>;

const expecting =
  (holds: (value: unknown) => boolean, advice: string): Check =>
  (value, name) => {
    if (!holds(value)) throw new Invalid(`${name} must be ${advice}.`);
  };
const oneOf = (...valid: string[]): Check => expecting((value) => valid.includes(value as string), `one of: ${valid.join(', ')}`);
const isText = (value: unknown): value is string => typeof value === 'string' && value.length <= LIMITS.text;
const text = expecting((value) => isText(value) && value.trim() !== '', `text of 1 to ${LIMITS.text} characters`);
const whole = (least: number): Check =>
  expecting((value) => Number.isSafeInteger(value) && (value as number) >= least, `a whole number, ${least} or more`);
const anObject = expecting((value) => typeof value === 'object' && value !== null && !Array.isArray(value), 'an object');

const shaped =
  (shape: Shape): Check =>
  (value, name) => {
    anObject(value, name || 'A directive');
    const given = value as Record<string, unknown>;
    const keys = Object.keys(shape).map((key) => key.replace('?', ''));
    const stray = Object.keys(given).find((key) => !keys.includes(key));
    if (stray !== undefined) throw new Invalid(`${name || 'It'} has an unknown key, ${clip(stray, 20)}. ${choose(stray, keys)}`);
    for (const [key, check] of Object.entries(shape)) {
      const field = key.replace('?', '');
      if (field === key || field in given) check(given[field], name ? `${name}.${field}` : field);
    }
  };

const PREDICATES: Record<string, Shape> = {
  exit_code: { equals: whole(0) },
  tool_succeeded: { 'equals?': expecting((value) => typeof value === 'boolean', 'true or false') },
  output_contains: { text },
  output_lacks: { text },
  tests_passed_at_least: { count: whole(1) },
  json_field_equals: {
    pointer: expecting((value) => isText(value) && /^(\/|$)/.test(value), 'a JSON pointer, such as /status'),
    equals: expecting(
      (value) => value === null || isText(value) || /^(number|boolean)$/.test(typeof value),
      'a short string, a number, a boolean or null',
    ),
  },
};

const predicates: Check = (value, name) => {
  expecting(
    (list) => Array.isArray(list) && list.length > 0 && list.length <= LIMITS.predicates,
    `a list of 1 to ${LIMITS.predicates} predicates`,
  )(value, name);
  for (const [index, item] of (value as { predicate: string }[]).entries()) {
    const predicate = oneOf(...Object.keys(PREDICATES));
    anObject(item, `${name}.${index}`);
    predicate(item.predicate, `${name}.${index}.predicate`);
    shaped({ predicate, ...PREDICATES[item.predicate] })(item, `${name}.${index}`);
  }
};

const version = expecting((value) => value === 1, '1');
const directive = shaped({
  version,
  kind: oneOf(...KINDS),
  claim: text,
  evidence: shaped({
    tool: expecting(
      (value) => isText(value) && /^(shell|edit|read|mcp:[\w.-]+:[\w.-]+)$/.test(value),
      'shell, edit, read or mcp:SERVER:TOOL',
    ),
    'command?': text,
  }),
  accept: predicates,
  'expected?': text,
  blocking: oneOf('completion', 'none'),
  'confidence?': oneOf('high', 'medium', 'low'),
});

/** A fixed value may be in any letter case, and one predicate may stand for a list. */
function tidied(value: unknown, key = '', depth = 0): unknown {
  if (typeof value === 'string')
    return /^(kind|blocking|confidence|predicate|tool)$/.test(key)
      ? value.trim().replace(/^[^:]*/, (word) => word.toLowerCase())
      : value;
  if (typeof value !== 'object' || value === null || depth > 2) return value;
  if (key === 'accept') return [value].flat().map((item) => tidied(item, '', depth + 1));
  return Array.isArray(value)
    ? value
    : Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, tidied(inner, name, depth + 1)]));
}

/** A problem says how to mend it, and quotes no value. */
export function readDirective(json: string): { directive: Directive } | { problem: string } {
  if (Buffer.byteLength(json.trim()) > LIMITS.bytes) return { problem: 'It is larger than 4 kB. Shorten it, or make it two.' };
  const value = tidied(parseLenientJson(json.trim())) as Directive | undefined;
  if (value === undefined)
    return { problem: 'It is not valid JSON. Write one object, with double quotes and nothing around it.' };
  try {
    anObject(value, 'A directive');
    // Another version's keys are not worth complaining about.
    version(value.version, 'version');
    directive(value, '');
    const { tool, command } = value.evidence;
    if (tool === 'shell') text(command, 'evidence.command');
    else if (value.accept.some(({ predicate }) => predicate === 'exit_code'))
      throw new Invalid('Only a shell command has an exit_code. Use tool_succeeded.');
    return { directive: value };
  } catch (error) {
    if (error instanceof Invalid) return { problem: error.message };
    throw error;
  }
}
