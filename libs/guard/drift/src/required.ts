import { baseName, isCode, isToolConfig, languageOf } from '@oguard/util';
import { oldPathOf, type Diff } from './diff.ts';

const namesIn = (text = ''): string[] => text.split(/[^\w@/-]+/);

/** Whether the change is why a program or a package is wanted: a setting or a script now names it, or it is a file that changed. */
export function isNewlyRequired(diff: Diff, name: string): boolean {
  const mentions = (text: string | undefined): boolean =>
    name.includes('.') ? text?.includes(name) === true : namesIn(text).includes(name);
  return diff.changes.some((change) => {
    const { path, role } = change;
    if (baseName(oldPathOf(change)) === baseName(name)) return true;
    const isSetting = role !== 'prose' && role !== 'lockfile' && (isToolConfig(path) || !(isCode(path) || languageOf(path)));
    if (!isSetting) return false;
    const isNamedFor = change.status === 'added' && namesIn(baseName(path)).includes(name);
    return isNamedFor || (mentions(diff.now(path)) && !mentions(diff.before(oldPathOf(change))));
  });
}
