// Looks into values as JSON has them.
import type { Step, TaggedValue, Value } from '@oguard/model';

export function isTagged<Tag extends TaggedValue['is']>(
  value: Value | undefined,
  tag: Tag,
): value is Extract<TaggedValue, { is: Tag }> {
  return typeof value === 'object' && value !== null && 'is' in value && value.is === tag;
}

export const argumentsIn = (steps: Step[]): Value[] => steps.flatMap(({ args = [] }) => args);

/** The values directly inside one. */
export function partsOf(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (isTagged(value, 'object')) return value.fields.map(([, field]) => field);
  if (isTagged(value, 'made')) return argumentsIn(value.steps);
  return isTagged(value, 'built') ? value.args : [];
}

/** A value and all that it holds, in the order in which it is written. */
export const allIn = (value: Value): Value[] => [value, ...partsOf(value).flatMap(allIn)];

export const mapSteps = (steps: Step[], change: (value: Value) => Value): Step[] =>
  steps.map(({ name, args }) => ({ name, args: args?.map((each) => mapValue(each, change)) }));

/** `change` gets each value that holds no other. */
function mapValue(value: Value, change: (value: Value) => Value): Value {
  const inner = (each: Value): Value => mapValue(each, change);
  if (Array.isArray(value)) return value.map(inner);
  if (isTagged(value, 'object')) return { ...value, fields: value.fields.map(([key, field]) => [key, inner(field)]) };
  if (isTagged(value, 'made')) return { ...value, steps: mapSteps(value.steps, change) };
  return isTagged(value, 'built') ? { ...value, args: value.args.map(inner) } : change(value);
}

/** The key that shows whether an object inherits from `Object`. */
export const INHERITED = 'toString';

/** What `value[key]` would give. */
export function partAt(value: Value, key: string | number): Value {
  if (Array.isArray(value) && key === 'length') return value.length;
  const found = Array.isArray(value)
    ? value[Number(key)]
    : isTagged(value, 'object')
      ? new Map(value.fields).get(String(key))
      : undefined;
  if (found !== undefined) return found;
  return key === INHERITED && isTagged(value, 'object') && !value.isBare
    ? { is: 'function', source: undefined }
    : { is: 'undefined' };
}

/** Whether source text can give a value that is equal to it. */
export const canBeWritten = (value: Value): boolean =>
  !allIn(value).some(
    (each) =>
      isTagged(each, 'opaque') ||
      isTagged(each, 'function') ||
      (isTagged(each, 'object') && (each.className !== undefined || each.lacks !== undefined)),
  );
