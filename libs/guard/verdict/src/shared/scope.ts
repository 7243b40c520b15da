// For rules about the declared scope.
import { listed } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';

/** A line to add to the evidence, if CODEOWNERS names anyone for the file. */
export function ownersLine(path: string, { owners }: Facts<'owners'>): string {
  const names = owners.get(path) ?? [];
  return names.length > 0 ? `\nThe file belongs to ${listed(names)}.` : '';
}
