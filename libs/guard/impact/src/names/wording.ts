// Words a chain of names for a plan.
import { exportName, ON_IMPORT } from '@oguard/javascript';
import { baseName } from '@oguard/util';
import type { Declaration } from './declarations.ts';

/** A longer chain loses its middle. */
const LONGEST = 7;

export function labelOf({ path, part: { name, key, method } }: Declaration): string {
  const plain = name === exportName('default') || name === ON_IMPORT ? baseName(path) : name.replace(exportName(''), '');
  return [plain, key, method?.name].filter((each) => each !== undefined).join('.');
}

/** `covers` are the changed files that the test imports. */
export function describeChain(chain: Declaration[], test: string, covers: string[]): string {
  const last = chain.at(-1)!;
  const start = chain.findLastIndex(({ part }) => part.name === ON_IMPORT);
  const from = chain[Math.max(start, 0)]!;
  if (last.part.loadsAnything) return `it reaches an import of a computed path in ${last.path}, which may lead to the change`;
  if (from === last) return `the change to ${last.path} reaches all that load it`;
  const names = chain
    .slice(Math.max(start, 0))
    .filter((each) => each === last || !(each.part.alias || each.path === test || each.part.name === ON_IMPORT))
    .map(labelOf);
  const shown = names.length > LONGEST ? [...names.slice(0, 3), '...', ...names.slice(-3)] : names;
  const user = from.path === test ? 'it uses' : `loading ${from.path} can run`;
  return `${user} ${shown.join(' > ')}${covers.length > 1 ? `, in ${last.path}` : ''}`;
}
