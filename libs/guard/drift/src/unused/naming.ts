// Who names a file or a function: other files, or the task.
import { isGuardFile, isLockfile, wordsOf } from '@oguard/util';
import type { Diff } from '../diff.ts';

/** With more files than this, the names are too common to tell anything. */
const MOST_READ = 500;

/** Searches the tree once. Gives the files that hold a name as a whole word, or undefined if that is not known. */
export function searchFor(diff: Diff, names: string[]): (name: string) => string[] | undefined {
  const patternOf = (name: string): string => name.replace(/[.$^*+?()[\]{}|\\]/g, '\\$&');
  const files = names.length > 0 ? diff.filesMatching(names.map(patternOf).join('|')) : [];
  const searched = files.filter((path) => !isGuardFile(path) && !isLockfile(path));
  if (searched.length > MOST_READ) return () => undefined;
  const texts = diff.readAll(diff.tree, searched);
  return (name) => {
    const whole = new RegExp(`(?<![\\w$])${patternOf(name)}(?![\\w$])`);
    return searched.filter((_, index) => whole.test(texts[index] ?? ''));
  };
}

const stemsOf = (text: string): string[] =>
  wordsOf(text.replace(/([a-z\d])([A-Z])/g, '$1 $2')).map((word) => word.replace(/(?<=...)(ying|ing|i?ed|i?es|e|s|y)$/, ''));

/** Whether the task has each word of a name, in any form. */
export function speaksOf(task: string, name: string): boolean {
  const stems = new Set(stemsOf(task));
  return stemsOf(name).every((stem) => stems.has(stem));
}

/** Whether the task wants a building block, which nothing need use yet. */
export const asksForHelper = (task: string): boolean =>
  /\b(helper|util\w*|internal|later|follow-up|next step|not yet)s?\b/i.test(task);

export const asksToAdd = (task: string): boolean =>
  /\b(add|create|write|implement|provide|introduce|build|extract|export|new)\b/i.test(task);

/** Whether the task is to provide this very thing: it has its name, or asks for a function in the words of that name. */
export const asksFor = (task: string, name: string): boolean =>
  task
    .split(/[^\w$./-]+/)
    .some((word) => word.replace(/\.$/, '') === name || word.split(/[./]/).includes(name) || word.endsWith(`/${name}`)) ||
  (/\b(helper|function|util\w*|export|module|class|component|hook|API)s?\b/i.test(task) && speaksOf(task, name));
