import type { Repository } from '@oguard/engine';
import { WATCHERS } from '@oguard/hooks';
import type { WatcherBill } from '@oguard/model';

export const midnight = (): number => new Date().setHours(0, 0, 0, 0);

/** What each watcher that works in the background has cost today, by its id. */
export const billsToday = ({ store }: Repository, off: string[]): Record<string, WatcherBill> =>
  Object.fromEntries(
    WATCHERS.filter((watcher) => 'homework' in watcher).map(({ id }) => {
      const { runs, ...rest } = store.homework.billSince(id, midnight());
      return [id, { enabled: !off.includes(id), runs_today: runs, ...rest }];
    }),
  );
