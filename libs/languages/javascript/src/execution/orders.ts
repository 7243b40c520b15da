// A recorder's orders lie in the folder that it writes to, since a warm runner's variables cannot change.
import { join } from 'node:path';
import type { RecorderOrders } from '@oguard/model';
import { writeAtomically } from '@oguard/os';

export const ordersIn = (folder: string): string => join(folder, 'orders');

export function giveRecorderOrders(folder: string, orders: RecorderOrders | undefined): void {
  if (orders) writeAtomically(ordersIn(folder), JSON.stringify(orders));
}
