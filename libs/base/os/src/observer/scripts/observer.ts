// NODE_OPTIONS has every Node process of an observed command load this first.
import { NEXT_RUN, ORDERS, type Orders } from '../log.ts';
import { Observer } from '../observer.ts';
import { tapNode } from '../taps.ts';

try {
  const orders = JSON.parse(process.env[ORDERS] ?? '') as Orders;
  const observer = new Observer(orders, import.meta.filename);
  tapNode(observer, { scripts: orders.runner === 'vitest' });
  Reflect.set(globalThis, NEXT_RUN, () => observer.startOver());
} catch {
  // The process runs as it would without the guard. A test with no entries counts as unobserved.
}
