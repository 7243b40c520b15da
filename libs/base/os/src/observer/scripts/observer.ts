// NODE_OPTIONS has every Node process of an observed command load this first.
import { ENTER_TEST, NEXT_RUN, ORDERS, type Orders } from '../log.ts';
import { Observer } from '../observer.ts';
import { tapNode } from '../taps.ts';

try {
  const orders = JSON.parse(process.env[ORDERS] ?? '') as Orders;
  const observer = new Observer(orders, import.meta.filename);
  tapNode(observer, orders.runner);
  Reflect.set(globalThis, NEXT_RUN, () => observer.startOver());
  if (orders.runner === 'mocha') Reflect.set(globalThis, ENTER_TEST, (test: string | undefined) => observer.moveTo(test));
} catch {
  // The process runs as it would without the guard. A test with no entries counts as unobserved.
}
