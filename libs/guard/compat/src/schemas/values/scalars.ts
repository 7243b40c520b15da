import { canonical } from '../reading/json.ts';
import type { Node } from '../reading/source.ts';
import { boundOf, exclusiveKey, isMultiple, isStricter, LIMITS, type Bound } from './bounds.ts';
import { keywordsOf, matches, placeFor } from './facets.ts';
import type { Pairing } from './loss.ts';
import type { Alternative } from './shape.ts';

/** The formats that hold every value of another. */
const WIDER = new Map([
  ['int32', ['int64', 'double']],
  ['float', ['double']],
  ['uri', ['uri-reference', 'iri', 'iri-reference']],
  ['uri-reference', ['iri-reference']],
  ['iri', ['iri-reference']],
  ['email', ['idn-email']],
  ['hostname', ['idn-hostname']],
]);
const STRING_FORMATS = new Set(
  `date time date-time duration email idn-email hostname idn-hostname ipv4 ipv6 uri uri-reference iri iri-reference url
  uri-template uuid json-pointer relative-json-pointer regex byte`.split(/\s+/),
);
const SHORT_FORMATS = ['date', 'time', 'date-time', 'ipv4', 'ipv6', 'uuid'];

const isStringFormat = (name: string): boolean => STRING_FORMATS.has(name);
const isNumberFormat = (name: string): boolean => /^(u?int\d+|float|double)$/.test(name);

/** `implied` holds limits that follow from other keywords of `from`, negated like any upper bound. */
export function compareLimits({ from, to, type, out }: Pairing, implied: Record<string, number> = {}): void {
  for (const key of LIMITS[type] ?? []) {
    const [had, has] = [boundOf(from, key, type), boundOf(to, key, type)];
    if (!isStricter(has, had) || !isStricter(has, { value: implied[key] ?? -Infinity, exclusive: false })) continue;
    const places = [had.at ?? placeFor(from, has.at!.key!, has.at), has.at!];
    // When only the flag of the older spelling changed, the flag is the place.
    const isFlag = had.at?.key === key && has.at!.key === key && had.at.value === has.at!.value;
    const [fromAt, toAt] = isFlag ? places.map((at) => at.parent!.at(exclusiveKey(key))) : places;
    const doubtful = type === 'string' && !had.at && mayLimitLength(from, key);
    out.losses.push({
      kind: 'refused',
      says: key,
      from: fromAt!,
      to: toAt!,
      shown: [shownBound(had), shownBound(has)],
      doubtful,
    });
  }
}

function shownBound({ at }: Bound): string {
  if (!at) return 'absent';
  const isExclusive = at.key!.startsWith('exclusive') || at.parent!.get(exclusiveKey(at.key!)) === true;
  return canonical(at.value) + (isExclusive ? ' (exclusive)' : '');
}

function mayLimitLength(one: Alternative, key: string): boolean {
  const patterns = keywordsOf(one, 'pattern').map(({ text }) => text ?? '');
  const formats = [...formatsOf(one).keys()];
  if (key === 'minLength') return patterns.length > 0 || formats.some(isStringFormat);
  const isFinite = (pattern: string): boolean =>
    /^\^.*\$$/.test(pattern) && !/[*+]|,\}/.test(pattern.replace(/\\.|\[[^\]]*\]/g, ''));
  return patterns.some(isFinite) || formats.some((format) => SHORT_FORMATS.includes(format));
}

export function compareNumbers(pairing: Pairing): void {
  const { from, to, type, out } = pairing;
  const isSmall = formatsOf(from).has('int32');
  compareLimits(pairing, isSmall ? { minimum: -(2 ** 31), maximum: 1 - 2 ** 31 } : {});
  const steps = [...keywordsOf(from, 'multipleOf').map(({ value }) => Number(value)), ...(type === 'integer' ? [1] : [])];
  for (const step of keywordsOf(to, 'multipleOf'))
    if (!steps.some((own) => isMultiple(own, Number(step.value))))
      out.losses.push({ kind: 'refused', says: 'multipleOf', from: placeFor(from, 'multipleOf', step), to: step });
  compareFormats(pairing);
}

export function compareStrings(pairing: Pairing): void {
  const { from, to, out } = pairing;
  compareLimits(pairing);
  compareFormats(pairing);
  const patterns = keywordsOf(from, 'pattern');
  for (const pattern of keywordsOf(to, 'pattern')) {
    if (
      patterns.some(({ value }) => value === pattern.value) ||
      /^\^?(\.\*|\[\\s\\S\]\*)?\$?$(?<!^\^\$)/.test(pattern.text ?? '')
    )
      continue;
    const doubtful = patterns.length > 0 || formatsOf(from).size > 0 || !refusesSomething(pattern.text ?? '', from);
    out.losses.push({ kind: 'refused', says: 'pattern', from: placeFor(from, 'pattern', pattern), to: pattern, doubtful });
  }
}

/** Tries a few strings of an allowed length: `.+` adds nothing to a `minLength` of 1. */
function refusesSomething(pattern: string, one: Alternative): boolean {
  const least = Math.min(boundOf(one, 'minLength', 'string').value, 999);
  const most = Math.min(-boundOf(one, 'maxLength', 'string').value, 999);
  const letters = Array.from('aZ0 !/.\\<_é');
  return [least, Math.min(least + 1, most), most].some((length) =>
    letters.some((letter) => matches(pattern, letter.repeat(Math.max(0, length))) === false),
  );
}

/** OpenAPI 3.1 spells the formats `byte` and `binary` with the content keywords. */
function formatsOf(one: Alternative): Map<string, Node> {
  const encodings = keywordsOf(one, 'contentEncoding');
  const media = encodings.length > 0 ? [] : keywordsOf(one, 'contentMediaType');
  const named = [...keywordsOf(one, 'format'), ...encodings, ...media].map((at): [string, Node] => [
    at.text === 'base64' ? 'byte' : at.text === 'application/octet-stream' ? 'binary' : (at.text ?? ''),
    at,
  ]);
  return new Map(named.filter(([name]) => name !== 'password'));
}

function compareFormats({ from, to, type, out }: Pairing): void {
  const had = formatsOf(from);
  const [isStandard, isForeign] = type === 'string' ? [isStringFormat, isNumberFormat] : [isNumberFormat, isStringFormat];
  for (const [name, at] of formatsOf(to)) {
    if (isForeign(name) || had.has(name) || [...had.keys()].some((own) => WIDER.get(own)?.includes(name))) continue;
    const bits = Number(/^int(\d+)$/.exec(name)?.[1] ?? NaN);
    const [least, most] = [boundOf(from, 'minimum', type).value, -boundOf(from, 'maximum', type).value];
    if (least >= -(2 ** (bits - 1)) && most < 2 ** (bits - 1)) continue;
    const widths = [...had.keys()].map((own) => /^(u?)int(\d+)$/.exec(own)).filter((found) => found !== null);
    const wanted = /^(u?)int(\d+)$/.exec(name);
    if (wanted && widths.some(([, sign, size]) => Number(size) < Number(wanted[2]) && (sign === 'u' || wanted[1] === '')))
      continue;
    // Naming the width of a number mostly writes down what was already so.
    const mayBeSo = type === 'string' ? keywordsOf(from, 'pattern').length > 0 : had.size === 0;
    const doubtful = mayBeSo || ![name, ...had.keys()].every(isStandard);
    out.losses.push({
      kind: 'refused',
      says: 'format',
      from: [...had.values()][0] ?? placeFor(from, at.key!, at),
      to: at,
      doubtful,
    });
  }
}
