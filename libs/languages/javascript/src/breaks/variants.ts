// The ways to break a site. Each is written twice, as text and as a function, and the two must mean the same.
import type { BreakSite, SiteKind, Variant } from '@oguard/model';

/** What a value was seen to be. The first that a site ever had decides how it is broken. */
export const VALUE_TYPES = [
  'number',
  'string',
  'array',
  'empty-array',
  'true',
  'false',
  'promise',
  'element',
  'function',
  'object',
  'nothing',
] as const;

export type ValueType = (typeof VALUE_TYPES)[number];

interface Way {
  text(original: string): string;
  /** Set when the original expression is still evaluated. */
  keepsOriginal?: true;
  value(original: never): unknown;
}

const OTHER_OBJECT = '({ broken: true })';

/** Nothing in it binds more loosely than `+`. */
const SUM = /^[\w$.()[\] */%+-]+$/;

/** Names, calls and member accesses need no parentheses. */
const operand = (text: string): string => (/^[\w$.]+(\([\w$., '"]*\))?$/.test(text) && !/^\d/.test(text) ? text : `(${text})`);

export const WAYS: Record<Variant, Way> = {
  true: { text: () => 'true', value: () => true },
  false: { text: () => 'false', value: () => false },
  null: { text: () => 'null', value: () => null },
  removed: { text: () => ';', value: () => undefined },
  'other-text': { text: () => "'broken'", value: () => 'broken' },
  'other-object': { text: () => OTHER_OBJECT, value: () => ({ broken: true }) },
  'no-op': { text: () => '(() => {})', value: () => () => {} },
  negated: { keepsOriginal: true, text: (text) => `!${operand(text)}`, value: (value: unknown) => !value },
  'plus-one': {
    keepsOriginal: true,
    text: (text) => `(${SUM.test(text) ? text : operand(text)} + 1)`,
    value: (value: number) => value + 1,
  },
  shorter: { keepsOriginal: true, text: (text) => `${operand(text)}.slice(1)`, value: (value: unknown[]) => value.slice(1) },
  longer: {
    keepsOriginal: true,
    text: (text) => `${operand(text)}.concat([undefined])`,
    value: (value: unknown[]) => value.concat([undefined]),
  },
  'other-result': {
    keepsOriginal: true,
    text: (text) => `${operand(text)}.then(() => ${OTHER_OBJECT})`,
    value: (value: Promise<unknown>) => value.then(() => ({ broken: true })),
  },
};

const FOR_TYPE: Record<ValueType, Variant> = {
  number: 'plus-one',
  string: 'other-text',
  array: 'shorter',
  'empty-array': 'longer',
  true: 'negated',
  false: 'negated',
  promise: 'other-result',
  element: 'null',
  function: 'no-op',
  object: 'other-object',
  nothing: 'other-object',
};

/** The breaks that would make a difference at a site where these types were seen, the best first. */
export function variantsFor(kind: SiteKind, seen: ReadonlySet<ValueType>): Variant[] {
  switch (kind) {
    case 'condition':
      return [...(seen.has('true') ? (['false'] as const) : []), ...(seen.has('false') ? (['true'] as const) : [])];
    // A loop that never ends shows nothing.
    case 'loop':
      return seen.has('true') ? ['false'] : [];
    case 'element':
      return ['null'];
    case 'value':
      return [FOR_TYPE[VALUE_TYPES.find((type) => seen.has(type)) ?? 'nothing']];
    default:
      return ['removed'];
  }
}

/** The text that makes this break when it is put in the site's place. */
export const replacementFor = ({ original, prefix = '', replacement }: BreakSite, variant: Variant): string =>
  replacement ?? prefix + WAYS[variant].text(original);
