// A counterexample in one sentence.
import type { Value } from '@oguard/model';
import { clip } from '@oguard/util';
import type { RepeatOrder } from './cell.ts';
import { isTagged } from './values/parts.ts';
import { accessOf, Printer } from './values/print.ts';

const LONGEST_CALL = 130;
const LONGEST_VALUE = 60;

export function summaryOf({ callables, subject, steps, difference }: RepeatOrder): string {
  const { what, step, index, keys, before, now } = difference;
  const printer = new Printer(callables);
  const shown = (value: Value): string => clip(printer.value(value), LONGEST_VALUE);
  const [first, ...rest] = steps
    .slice(0, what === 'result' ? step + 1 : undefined)
    .map((each, at) => printer.call(subject, at === 0 ? undefined : '', each, each.args?.map(printer.value)));
  const call = clip(
    (first! + rest.join(', then ')).replace(/\s+/g, (space) => (space.includes('\n') ? ' ' : space)),
    LONGEST_CALL,
  );
  const part = keys.map(accessOf).join('');
  const where = part && ` at ${part}`;
  if (what === 'argument')
    return `${call} left its argument ${index + 1}${where} as ${shown(before)}, and now leaves ${shown(now)}`;
  if (what === 'listener') return `${call} gave its callback the calls ${shown(before)}${where}, and now gives ${shown(now)}`;
  if (what === 'state') return `${call} left ${part} as ${shown(before)}, and now leaves ${shown(now)}`;
  const [past, present] = [isTagged(before, 'thrown') ? 'threw' : 'gave', isTagged(now, 'thrown') ? 'throws' : 'gives'];
  return `${call} ${past} ${shown(before)}${where}, and now ${present} ${shown(now)}`;
}
