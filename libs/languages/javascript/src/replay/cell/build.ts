// Makes live arguments from their JSON. Where a copy falls short of the original, using that part spoils the call.
import { runInThisContext } from 'node:vm';
import type { ObjectValue, Step, TaggedValue, Value } from '@oguard/model';
import { memoize } from '@oguard/util';
import { capture } from '../values/capture.ts';
import { spoil } from './lock.ts';

/** One version of the code. It gives a callable's function, and the object that it is called on. */
export type Side = (callable: number) => { target: unknown; owner: unknown; isClass: boolean };

type AnyFunction = (...given: unknown[]) => unknown;

const MOST_PARTS = 5000;
const MOST_HEARD = 50;

const unbuildable = (): never => spoil('unbuildable');
const SPOILING = new Proxy({}, { get: () => unbuildable });
const compile = memoize((source: string) => runInThisContext(`() => (${source})`) as () => AnyFunction);

/** Takes a step. `holder` is what the first one gave. */
export function takeStep(
  side: Side,
  callable: number,
  first: boolean,
  holder: unknown,
  { name }: Step,
  args?: unknown[],
): unknown {
  if (first) {
    const { target, owner, isClass } = side(callable);
    return isClass ? Reflect.construct(target as AnyFunction, args!) : Reflect.apply(target as AnyFunction, owner, args!);
  }
  const member: unknown = name === '' ? holder : Reflect.get(holder as object, name);
  return args ? Reflect.apply(member as AnyFunction, holder, args) : member;
}

export class Builder {
  /** For each function among the arguments, in the order in which they are written: its calls, if it is a listener. */
  readonly heard: Value[][][] = [];
  private readonly copies = new WeakMap<object, object>();

  constructor(private readonly side: Side) {}

  readonly build = (value: Value): unknown => {
    if (Array.isArray(value)) return value.map(this.build);
    return typeof value === 'object' && value !== null ? this.buildTagged(value) : value;
  };

  readonly snapshot = (live: unknown): Value =>
    capture(live, { room: MOST_PARTS, known: (object) => (this.copies.has(object) ? this.fieldsOfCopy(object) : undefined) });

  private fieldsOfCopy(proxy: object): Value {
    const copy = this.copies.get(proxy)!;
    // It may have come to hold itself.
    this.copies.delete(proxy);
    const value = this.snapshot(copy);
    this.copies.set(proxy, copy);
    return value;
  }

  private buildTagged(value: TaggedValue): unknown {
    switch (value.is) {
      case 'undefined':
        return undefined;
      case 'object':
        return this.buildObject(value);
      case 'function':
        return this.buildFunction(value.source, value.isListener);
      case 'built': {
        const type = Reflect.get(globalThis, value.type) as AnyFunction;
        const args = value.args.map(this.build);
        if (value.type === 'Buffer') return Buffer.from(args[0] as number[]);
        return /^(Number|BigInt)$/.test(value.type) ? type(...args) : Reflect.construct(type, args);
      }
      case 'made': {
        const [first, ...rest] = value.steps;
        const instance = takeStep(this.side, value.callable, true, undefined, first!, first!.args!.map(this.build));
        for (const step of rest) takeStep(this.side, value.callable, false, instance, step, step.args?.map(this.build));
        return instance;
      }
      case 'thrown':
      case 'opaque':
        return new Proxy({}, SPOILING);
    }
  }

  private buildObject({ fields, className, lacks }: ObjectValue): object {
    const copy = Object.fromEntries(fields.map(([key, field]) => [key, this.build(field)]));
    if (!lacks) return className === '' ? (Object.setPrototypeOf(copy, null) as object) : copy;
    const isLacking = (key: string | symbol): boolean => lacks.includes(String(key)) && !Object.hasOwn(copy, key);
    const proxy = new Proxy(copy, {
      get: (target, key): unknown => (isLacking(key) ? unbuildable() : Reflect.get(target, key)),
      has: (target, key) => (isLacking(key) ? unbuildable() : key in target),
      getPrototypeOf: unbuildable,
    });
    this.copies.set(proxy, copy);
    return proxy;
  }

  private buildFunction(source: string | undefined, isListener = false): AnyFunction {
    const calls: Value[][] = [];
    this.heard.push(calls);
    if (source !== undefined) return compile(source)();
    if (!isListener) return () => unbuildable();
    return (...given) => {
      if (calls.length < MOST_HEARD) calls.push(given.map(this.snapshot));
    };
  }
}
