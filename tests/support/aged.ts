import { randomBytes } from 'node:crypto';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';

export const STATE = '.oguard/state';
/** From the state's folder. */
export const WORK = 'node_modules/.work';

export function makePruningDue(repo) {
  repo.write({ [`${STATE}/pruned`]: '' });
  utimesSync(join(repo.dir, STATE, 'pruned'), 1000, 1000);
}

/** Private objects that nothing leads to, above their limit together, and every private object last written long ago. */
export async function withOldObjects(repo) {
  const paths = Array.from({ length: 5 }, () => `${STATE}/objects/ff/${randomBytes(19).toString('hex')}`);
  repo.write(Object.fromEntries(paths.map((path) => [path, deflateSync(Buffer.alloc(14 << 20), { level: 0 })])));
  await repo.sh(`find ${STATE}/objects -type f -exec touch -t 202001010000 {} +`);
  return paths;
}
