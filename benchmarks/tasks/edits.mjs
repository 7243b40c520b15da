// A change is a list of edits, each a file and a function of its text. Only the text to find is quoted from the packages.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git } from '../../tools/scratch.mjs';

function onlyPlace(file, text, search) {
  const at = text.indexOf(search);
  if (at < 0 || at !== text.lastIndexOf(search)) throw new Error(`${file} does not hold this exactly once: ${search}`);
  return at;
}

/** In `replacement`, `$&` stands for what was found. */
export const replace = (file, search, replacement) => ({
  file,
  change(text) {
    onlyPlace(file, text, search);
    return text.replace(search, () => replacement.replaceAll('$&', () => search));
  },
});

/** Replaces everything from `from` up to the next `upTo`, which stays. */
export const replaceSpan = (file, from, upTo, replacement) => ({
  file,
  change(text) {
    const start = onlyPlace(file, text, from);
    const end = text.indexOf(upTo, start + from.length);
    if (end < 0) throw new Error(`${file} does not hold this after ${from}: ${upTo}`);
    return text.slice(0, start) + replacement + text.slice(end);
  },
});

/** Makes the file if it is missing. */
export const append = (file, added) => ({ file, change: (text) => `${text && `${text}\n`}${added}\n` });
export const prepend = (file, added) => ({ file, change: (text) => `${added}\n${text}` });

/** Makes these edits the only change. */
export function applyOnly(dir, edits) {
  git(dir, 'checkout', '--quiet', '.');
  git(dir, 'clean', '--quiet', '--force', '-d');
  for (const { file, change } of edits) {
    const path = join(dir, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, change(existsSync(path) ? readFileSync(path, 'utf8') : ''));
  }
}
