import type { LoadedPlugin } from '@oguard/model';
import { askPlugin } from './ask.ts';
import { codeOnDisk, type PluginCode, type PluginPlace } from './code.ts';
import type { Declaration } from './protocol.ts';

export type DescribedPlugin = LoadedPlugin & Omit<Declaration, 'capabilities'>;

interface Memory {
  get(stamp: string): Declaration | undefined;
  put(stamp: string, declaration: Declaration): void;
}

/** Finds a plugin, and loads it with no capability at all to learn what it declares. */
export async function describePlugin(
  id: string,
  place: PluginPlace,
  memory?: Memory,
  code: PluginCode = codeOnDisk(id, place),
): Promise<DescribedPlugin> {
  let declaration = memory?.get(code.stamp);
  if (!declaration) {
    declaration = await askPlugin({ id, ...code, capabilities: [] }, place, 'describe', {});
    memory?.put(code.stamp, declaration);
  }
  return { ...declaration, id, ...code };
}
