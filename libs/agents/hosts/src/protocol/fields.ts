// Reading a payload. An error names the field and never quotes a value, as it is logged.
import type { ToolResult } from '@oguard/model';

export type Fields = Record<string, unknown>;

export const objectAt = (holder: Fields, name: string): Fields => {
  const value = holder[name];
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
};

export const optionalText = (holder: Fields, name: string): string | undefined => {
  const value = holder[name];
  return typeof value === 'string' ? value : undefined;
};

export function textAt(holder: Fields, name: string): string {
  const text = optionalText(holder, name);
  if (text === undefined) throw new Error(`The payload has no text in ${name}`);
  return text;
}

export const unknownEvent = (name: string): Error =>
  new Error(`The event ${/^[\w.-]{1,60}$/.test(name) ? name : 'name'} is not known`);

/** The first file that a patch names. */
export const pathInPatch = (patch = ''): string | undefined => /^\*\*\* \w+ File: (.+)$/m.exec(patch)?.[1];

export const objectsAt = (holder: Fields, name: string): Fields[] =>
  [holder[name]].flat().filter((value) => typeof value === 'object' && value !== null) as Fields[];

export const textsAt = (holder: Fields, name: string): string[] =>
  [holder[name]].flat().filter((value) => typeof value === 'string');

/** The text of the blocks of one type. */
export const blocksText = (blocks: Fields[], type = 'text'): string =>
  blocks.flatMap((block) => (block.type === type ? (optionalText(block, 'text') ?? []) : [])).join('\n');

export const byExitCode = (exitCode: unknown, output: string): ToolResult =>
  typeof exitCode === 'number' ? { exitCode, succeeded: exitCode === 0, output } : { output };

/** A marker that is in neither list is not guessed at. */
export const surfaceOf = (marker: string | undefined, cli: RegExp, desktop: RegExp): string | undefined =>
  marker === undefined ? undefined : cli.test(marker) ? 'cli' : desktop.test(marker) ? 'desktop' : 'unknown';

/** Every string in a value, however deep. */
export function textsIn(value: unknown): string[] {
  const texts: string[] = [];
  const values = [value];
  for (const each of values) {
    if (typeof each === 'string') texts.push(each);
    else if (typeof each === 'object' && each !== null) for (const inner of Object.values(each)) values.push(inner);
  }
  return texts;
}
