// A time limit for synchronous work.
import { runInThisContext } from 'node:vm';

/** Undefined when the work takes longer. It runs under `vm`'s timeout, since nothing else can interrupt a regular expression. */
export function within<T>(milliseconds: number, work: () => T): { result: T } | undefined {
  const slot = Symbol.for('oguard.work');
  Reflect.set(globalThis, slot, work);
  try {
    return { result: runInThisContext("globalThis[Symbol.for('oguard.work')]()", { timeout: milliseconds }) as T };
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    Reflect.deleteProperty(globalThis, slot);
  }
}
