// usage: ROOT   The process that `cell.ts` starts. It takes one order on its input, and replies in lines on descriptor 3.
import { realpathSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import { cachePackage } from '@oguard/os';
import type { RepeatOrder, SearchOrder } from '../cell.ts';
import { keepReadsIn, lockDown, quit } from '../cell/lock.ts';
import { replaceWorld } from '../cell/world.ts';

const reply = (value: object): void => void writeSync(3, `${JSON.stringify(value)}\n`);

async function main(): Promise<void> {
  const root = realpathSync(process.argv[2]!);
  cachePackage(dirname(createRequire(import.meta.filename).resolve('typescript')), { saves: false });
  const [{ repeat, searchAll }, { isLoading }] = await Promise.all([import('../cell/orders.ts'), import('../cell/loader.ts')]);
  const order = (await json(process.stdin)) as SearchOrder | RepeatOrder;

  lockDown();
  keepReadsIn(root, isLoading);
  replaceWorld();
  // A call may leave a promise or a callback behind that fails.
  process.on('uncaughtException', () => {}).on('unhandledRejection', () => {});
  if ('seeds' in order) for await (const replayed of searchAll(root, order)) reply(replayed);
  else reply(await repeat(root, order));
}

void main()
  .catch((error: unknown) => console.error(error))
  .finally(quit);
