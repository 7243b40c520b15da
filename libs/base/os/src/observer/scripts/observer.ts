// NODE_OPTIONS has every Node process of an observed command load this first.
import { ORDERS, type Orders } from '../log.ts';
import { Observer } from '../observer.ts';
import { tapNode } from '../taps.ts';

try {
  const orders = JSON.parse(process.env[ORDERS] ?? '') as Orders;
  tapNode(new Observer(orders, import.meta.filename), { scripts: orders.runner === 'vitest' });
} catch {
  // The process runs as it would without the guard. A test with no entries counts as unobserved.
}
