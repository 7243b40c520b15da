import { availableParallelism } from 'node:os';

export const cores = (): number => availableParallelism();

/** Maps with no more calls under way than there are cores. */
export async function mapInParallel<T, R>(items: T[], task: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const drain = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await task(item);
  };
  await Promise.all(Array.from({ length: cores() }, drain));
  return results;
}
