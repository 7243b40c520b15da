import { parseFile } from './parse.ts';
import { runtimeDigest } from './views.ts';

/** Whether two versions of a file both parse, and differ in more than comments, layout and types. */
export function emitsOtherCode(path: string, one: string, other: string): boolean {
  const digests = [one, other].map((text) => {
    const { error, result } = parseFile(path, text);
    return error ? undefined : runtimeDigest(result.program);
  });
  return !digests.includes(undefined) && digests[0] !== digests[1];
}
