import { join } from 'node:path';
import type { Command } from '@oguard/model';
import { assetsDir } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import { askRunner, type Layout, type Place } from '../../checks/tests/layout.ts';
import { splitArguments } from '../arguments.ts';
import { VITEST } from './flags.ts';

export async function vitestLayout(place: Place, command: Command): Promise<Layout> {
  const { flags, positionals } = splitArguments(command.args, VITEST);
  const node = shellJoin(['node', join(assetsDir(), 'vitest-layout.mjs')]);
  const [layout] = await askRunner(place, command, `${node} $OGUARD_OUT/layout.json ${shellJoin([...flags, ...positionals])}`, [
    'layout.json',
  ]);
  return layout as Layout;
}
