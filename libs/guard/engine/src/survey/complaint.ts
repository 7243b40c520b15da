// Why a tool did not start, in its own words.
import type { Command, RepositoryModel } from '@oguard/model';
import { clip, isBuildFolder } from '@oguard/util';

const LONGEST = 300;
const MOST_LINES = 3;
const LINES_SEARCHED = 6;

/** A stack frame, Node's pointer into a file, and what tools say of every failure. */
const CHATTER =
  /^(at .*[\d)]( \{)?$|at <anon|Node\.js v\d|Oops! Something went wrong|ESLint: [\d.]+$|Traceback \(|\(node:\d+\)|\(Use `node|throw\b)/;
const NAMED_ERROR = /^\W*([A-Z]\w* )?\w*(Error|Exception)\b( \[\w+\])?:/;
/** It says what failed, and leaves why to the lines below. */
const HEADING = /:$|\b(failed to|could not) (parse|load|read)\b[^:]*$/i;
/** The likeliest first. */
const TELLING = [
  /^E {2,}\w*(Error|Exception)\b/,
  NAMED_ERROR,
  /(^|[\s)])(error|ERROR|FATAL)\b.*:/,
  /\b(error|failed|cannot|could ?n.t|could not|not found|unknown|invalid|bad option)\b/i,
];
const BULLET = /^([-●×│] |E {2,})/;
const NOT_FOUND =
  /\b(ENOENT|\w*MODULE_NOT_FOUND|TS(5083|6053|18003))\b|(cannot|could not|failed to) (find|read|load|resolve)|not found|does not exist/i;

/** The line that says what is wrong, and what it leads up to. */
export function complaintIn(output: string): string {
  const lines = output
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /\p{L}/u.test(line) && !CHATTER.test(line));
  const start = TELLING.map((pattern) => lines.findIndex((line) => pattern.test(line))).find((index) => index >= 0) ?? 0;
  const said = lines.slice(start, start + 1);
  let rest = lines.slice(start + 1, start + LINES_SEARCHED).filter((line) => line !== said[0]);
  while (said.length < MOST_LINES && rest.length > 0 && HEADING.test(said.at(-1)!)) {
    const next = Math.max(
      0,
      rest.findIndex((line) => NAMED_ERROR.test(line)),
    );
    said.push(rest[next]!);
    rest = rest.slice(next + 1);
  }
  return clip(said.map((line) => line.replace(BULLET, '')).join(' '), LONGEST) || 'it gave no message';
}

export const pathsIn = (complaint: string): string[] =>
  complaint
    .replaceAll('file://', '')
    .split(/['"`]/)
    // A quoted path may hold spaces.
    .flatMap((part) => [part, ...part.split(/[\s(),:]+/)])
    .filter((word) => /\/|\w\.\w+$/.test(word) && word.length < 256);

/** It misses a file that a check would have had made by then. A trial runs no build. */
export function mayAwaitBuild(complaint: string, command: Command, { builds, projects }: RepositoryModel): boolean {
  if (!NOT_FOUND.test(complaint)) return false;
  const isGenerated = Object.values(builds).some(({ project, generates }) => generates && project === command.project);
  const built = projects.filter(({ commands }) => commands.some(({ kind }) => kind === 'build'));
  const namesMember = built.some(({ name }) => name !== command.project && complaint.includes(name));
  const namesOutput =
    built.length > 0 && pathsIn(complaint).some((path) => isBuildFolder(path) && !path.includes('node_modules/'));
  return command.needs.length > 0 || isGenerated || namesMember || namesOutput;
}
