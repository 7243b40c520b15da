// A host's settings files, of which the first that has a value decides.
import { parseLenientJson, readText } from '@oguard/os';
import { objectAt, type Fields } from './fields.ts';

export interface Level {
  file: string;
  settings: Fields;
}

/** A file that is missing or broken has no settings. */
export function settingsIn(file: string): Fields {
  const text = readText(file);
  return objectAt({ value: text === undefined ? undefined : parseLenientJson(text) }, 'value');
}

export const levelsIn = (files: string[]): Level[] => files.map((file) => ({ file, settings: settingsIn(file) }));

/** `name` has dots between its keys. */
const valueAt = (settings: Fields, name: string): unknown =>
  name.split('.').reduce<unknown>((holder, key) => (holder as Fields | null | undefined)?.[key], settings);

/** The file that decides a setting, and the value that it gives. */
export const settingOf = (levels: Level[], name: string): { file: string; value: unknown } | undefined =>
  levels.map(({ file, settings }) => ({ file, value: valueAt(settings, name) })).find(({ value }) => value !== undefined);

/** The texts that all the files list under a name. */
export const listedIn = (levels: Level[], name: string): string[] =>
  levels.flatMap(({ settings }) => [valueAt(settings, name)].flat().filter((value) => typeof value === 'string'));
