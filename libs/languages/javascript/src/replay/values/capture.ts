// Copies a live value as JSON. It calls no getter and looks into no proxy, so the code at hand does not notice.
import { types } from 'node:util';
import type { ObjectValue, Value } from '@oguard/model';

export const UNDEFINED: Value = { is: 'undefined' };
const OPAQUE: Value = { is: 'opaque' };
const DEEPEST = 8;
const LONGEST_STRING = 20_000;
const LONGEST_SOURCE = 400;
const MOST_BYTES = 256;

export interface Capturing {
  /** How many parts it may have. The rest is opaque. */
  room: number;
  /** The value of an object that is known in another way. */
  known?(this: void, object: object): Value | undefined;
}

const built = (type: string, ...args: Value[]): Value => ({ is: 'built', type, args });

export const numberValue = (number: number): Value =>
  Number.isFinite(number) && !Object.is(number, -0) ? number : built('Number', number === 0 ? '-0' : String(number));

function prototypesOf(object: object): object[] {
  const prototype = Object.getPrototypeOf(object) as object | null;
  // The last is `Object.prototype`, of whichever realm.
  return prototype && !types.isProxy(prototype) && Object.getPrototypeOf(prototype)
    ? [prototype, ...prototypesOf(prototype)]
    : [];
}

function inheritsNothing(object: object): boolean {
  const prototype = Object.getPrototypeOf(object) as object | null;
  return !prototype || (!types.isProxy(prototype) && Reflect.ownKeys(prototype).length === 0 && inheritsNothing(prototype));
}

/** A mock stands for its implementation, and does nothing if it has none. */
function sourceOf(given: object): string | undefined {
  if (types.isProxy(given)) return undefined;
  const { getMockImplementation } = given as { getMockImplementation?: () => object | undefined };
  const implementation = typeof getMockImplementation === 'function' ? getMockImplementation.call(given) : given;
  const source = implementation ? Function.prototype.toString.call(implementation) : '() => {}';
  return source.length <= LONGEST_SOURCE ? source : undefined;
}

export function capture(root: unknown, { room, known }: Capturing): Value {
  const around: object[] = [];

  function valueOf(value: unknown): Value {
    if (value === undefined) return UNDEFINED;
    if (value === null || typeof value === 'boolean') return value;
    if (typeof value === 'number') return numberValue(value);
    if (typeof value === 'string') return value.length <= LONGEST_STRING ? value : OPAQUE;
    if (typeof value === 'bigint') return built('BigInt', String(value));
    if (typeof value === 'function') return { is: 'function', source: sourceOf(value) };
    if (typeof value !== 'object' || room <= 0 || around.length >= DEEPEST || around.includes(value)) return OPAQUE;
    around.push(value);
    const found = known?.(value) ?? (types.isProxy(value) ? OPAQUE : objectOf(value));
    around.pop();
    return found;
  }

  function listOf(items: ArrayLike<unknown>): Value {
    if (items.length > room) return OPAQUE;
    room -= items.length;
    return Array.from(items, valueOf);
  }

  function objectOf(object: object): Value {
    if (Array.isArray(object)) return listOf(object);
    if (types.isDate(object)) return built('Date', numberValue(object.getTime()));
    if (types.isRegExp(object)) return built('RegExp', object.source, object.flags);
    if (types.isMap(object) || types.isSet(object)) {
      const items = object.size > room ? OPAQUE : listOf([...object]);
      return Array.isArray(items) ? built(types.isMap(object) ? 'Map' : 'Set', items) : OPAQUE;
    }
    const prototypes = prototypesOf(object);
    const maker: unknown = prototypes[0] && Object.getOwnPropertyDescriptor(prototypes[0], 'constructor')?.value;
    const className = typeof maker === 'function' ? maker.name : '';
    if (types.isUint8Array(object)) return object.length <= MOST_BYTES ? built(className, [...object]) : OPAQUE;
    if (className === 'URL' || className === 'URLSearchParams') return built(className, (object as URL).toString());
    if (types.isNativeError(object) && className in globalThis && Object.keys(object).length === 0)
      return built(className, object.message);
    // These keep their state where it cannot be read.
    if (Symbol.toStringTag in object) return OPAQUE;
    return fieldsOf(object, prototypes, className);
  }

  function fieldsOf(object: object, prototypes: object[], className: string): Value {
    const keys = [...new Set([...Object.keys(object), ...(types.isNativeError(object) ? ['message'] : [])])];
    if (keys.length > room) return OPAQUE;
    room -= keys.length;
    const found: ObjectValue = { is: 'object', fields: [] };
    const lacks = prototypes.flatMap((each) => Reflect.ownKeys(each).map(String));
    for (const key of keys) {
      const descriptor = Object.getOwnPropertyDescriptor(object, key);
      if (descriptor && 'value' in descriptor) found.fields.push([key, valueOf(descriptor.value)]);
      else lacks.push(key);
    }
    if (prototypes.length > 0 || !Object.getPrototypeOf(object)) found.className = className;
    if (inheritsNothing(object)) found.isBare = true;
    if (lacks.length > 0) found.lacks = lacks;
    return found;
  }

  return valueOf(root);
}
