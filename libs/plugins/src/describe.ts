import { join, posix } from 'node:path';
import type { LoadedPlugin } from '@oguard/model';
import { digest, readText } from '@oguard/system';
import { askPlugin, codeOf, type PluginPlace } from './ask.ts';
import type { Declaration } from './protocol.ts';

export type DescribedPlugin = LoadedPlugin & Omit<Declaration, 'capabilities'>;

interface Memory {
  get(stamp: string): Declaration | undefined;
  put(stamp: string, declaration: Declaration): void;
}

/** A file and those that it imports by relative paths. Without `read`, they are all of the repository that it can see. */
function filesOf(entry: string, dir: string): string[] {
  const files = new Set([entry]);
  for (const file of files)
    for (const [, path] of readText(join(dir, file))!.matchAll(/\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"]+)['"]/g)) {
      const found = ['', '.js', '.cjs', '.json', '/index.js'].map((ending) => posix.join(posix.dirname(file), path! + ending));
      for (const each of found.filter((other) => readText(join(dir, other)) !== undefined)) files.add(each);
    }
  return [...files];
}

/** Finds a plugin, and loads it with no capability at all to learn what it declares. */
export async function describePlugin(id: string, place: PluginPlace, memory?: Memory): Promise<DescribedPlugin> {
  const files = readText(join(place.dir, id)) === undefined ? undefined : filesOf(id, place.dir);
  const code = codeOf({ id, files }, place);
  const stamp = digest((files ? code : [code[0]!, join(code[1]!, 'package.json')]).map(readText));
  let declaration = memory?.get(stamp);
  if (!declaration) {
    declaration = await askPlugin({ id, files, capabilities: [] }, place, 'describe', {});
    memory?.put(stamp, declaration);
  }
  return { ...declaration, id, files, stamp };
}
