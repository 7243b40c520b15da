import type { WatcherBill } from '@oguard/model';
import type { Repository } from '@oguard/store';

export const midnight = (): number => new Date().setHours(0, 0, 0, 0);

/** What the background work of each of these watchers has cost today, by its id. */
export const billsToday = ({ store }: Repository, watchers: string[], off: string[]): Record<string, WatcherBill> =>
  Object.fromEntries(
    watchers.map((id) => {
      const { runs, ...rest } = store.homework.billSince(id, midnight());
      return [id, { enabled: !off.includes(id), runs_today: runs, ...rest }];
    }),
  );
