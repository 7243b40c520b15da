// Tells the files that take a measurement from those that are measured.
import { posix } from 'node:path';
import type { Command } from '@oguard/model';
import { isCode, isInside } from '@oguard/util';
import type { Diff } from './diff.ts';

const HARNESS = /(^|[/._-])(bench\w*|perf|measure\w*|metrics?)[/._-]/;
const OTHER_SCRIPT = /\.(sh|bash|py)$/;
const INTERPRETER = /\b(node|tsx|ts-node|bun|deno|python3?|bash|sh)((?:\s+-\S+|\s+run)*)\s+['"]?([\w@./-]+)/g;

export function harnessOf({ analysis, work }: Diff, { line, cwd }: Command): string[] {
  const started = [
    ...Array.from(line.matchAll(INTERPRETER), (match) => match[3]!),
    ...(line.match(/(?<=^|[;&|(]\s*)\.?\/[\w./-]+/g) ?? []),
  ].map((path) => posix.join(cwd, path));
  const isShipped = (path: string): boolean =>
    !HARNESS.test(path) &&
    (/(^|\/)(src|lib|app|bin)\//.test(path) || analysis.graph.ownerOf(path).manifest?.entries.includes(path) === true);
  // Any tool may be given the script, or its folder, as a bundler or a benchmark runner is. Then its name must say what it is.
  const named = line
    .split(/[\s='"<|;&()]+/)
    .map((word) => posix.join(cwd, word.replace(/\/?[^/]*[*{].*/, '')).replace(/\/$/, ''));
  const given = [...analysis.graph.tree.files.keys()].filter(
    (path) =>
      (isCode(path) || OTHER_SCRIPT.test(path)) &&
      (/\.bench(mark)?\./.test(path) ||
        (!/(^|\/)(src|lib|app)\//.test(path) && named.some((word) => HARNESS.test(`${word}/`) && isInside(path, word)))),
  );
  const scripts = [...started.filter((path) => !isShipped(path)), ...given];
  // A harness's own modules are named for it, and nothing else imports them.
  const serves = (path: string): boolean => {
    const users = [...analysis.dependantsOf([path])];
    return (
      isCode(path) &&
      HARNESS.test(path) &&
      users.some((user) => scripts.includes(user)) &&
      users.every((user) => scripts.includes(user) || HARNESS.test(user))
    );
  };
  return work
    .filter(({ path, status }) => scripts.includes(path) || (status === 'added' && started.includes(path)) || serves(path))
    .map(({ path }) => path);
}
