// A module of its own, so that a hook loads the reading of directives only when some text may hold a promise.
import type { PromiseContext } from '../context.ts';
import type { Hear } from '../history/reader.ts';
import { hear, hearingAt } from './obligations.ts';

export async function hearerAt(context: PromiseContext, now: number): Promise<Hear> {
  const hearing = await hearingAt(context, now);
  return (record, text) => hear(record, text, hearing);
}
