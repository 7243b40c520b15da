// Takes a checkout's own location out of a tool's output, so that the output means the same in any checkout.
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';

const escaped = (text: string): string => text.replace(/\W/g, '\\$&');

// A short root such as /app is also the start of other words.
const [BEFORE, AFTER] = [String.raw`(?<=^|[^\w.}-]|\\[nt]|\dm)`, String.raw`(?![\w-])`];

/** Writes paths under the given folders from `{root}`, with forward slashes, in plain text and in JSON. */
export function rootsHidden(dirs: string[], separator: string = sep): (text: string) => string {
  const steps = dirs.flatMap((dir): ((text: string) => string)[] => {
    const windows = separator === '\\';
    const forward = [pathToFileURL(dir, { windows }).href, windows ? dir.replaceAll('\\', '/') : dir].map((form) => {
      const pattern = new RegExp(BEFORE + escaped(form) + AFTER, 'g');
      return (text: string) => text.replace(pattern, '{root}');
    });
    const backward = (windows ? ['\\\\', '\\'] : []).map((slash) => {
      const pattern = new RegExp(
        `${BEFORE}${escaped(dir.replaceAll('\\', slash))}${AFTER}((?:${escaped(slash)}[^\\\\\\n":]+)*)`,
        'g',
      );
      return (text: string) => text.replace(pattern, (_, rest: string) => `{root}${rest.replaceAll(slash, '/')}`);
    });
    return [...forward, ...backward];
  });
  return (text) => steps.reduce((result, step) => step(result), text);
}
