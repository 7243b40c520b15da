// What a failure's message says of its cause.
import type { Failure } from '@oguard/model';
import { clip, USUAL_ENDINGS } from '@oguard/util';

const TEMPORARY_PATH = /^(file:\/\/)?(\/|[a-z]:\\)(.*[\\/])?(te?mp|var\/folders)[\\/]/i;

/** What differs between two runs of one fault, and what stands for it. A quoted duration is a value that a test compares. */
const PASSING_DETAILS: [RegExp, string][] = [
  [/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d:?\d\d)?|\b\d\d:\d\d:\d\d(\.\d+)?\b|\b[12]\d{12}\b/g, '<time>'],
  [/(?<![\w'".])\d+(\.\d+)? ?(ms|s)\b(?!['"])/g, '<time>'],
  [/(localhost|\d\.\d{1,3}\.\d{1,3}|\]|::1?):\d{2,5}\b/g, '$1:<port>'],
  [/\b(port|pid|process)(["']?[:= ] ?)\d+\b|\((node):\d+\)/gi, '$1$3$2<id>'],
  [/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]{6,}\b|\b(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{12,64}\b/gi, '<id>'],
];

/** A copy reaches the packages that it borrows by another path. */
function steadyPath(word: string): string {
  const packages = word.lastIndexOf('node_modules/');
  return packages >= 0 ? word.slice(packages) : TEMPORARY_PATH.test(word) ? '<temporary>' : word;
}

const PLACE_IN_FILE = new RegExp(String.raw`(\.(?:[cm]?[jt]sx?|${USUAL_ENDINGS.join('|')}))[:(]\d+([:,]\d+)?\)?`, 'g');

/** A message without its stack and line numbers, which move with every edit. */
export const withoutPlaces = (message: string): string =>
  message
    .replace(/\n\s+at .*/g, '')
    .replace(PLACE_IN_FILE, '$1')
    .replace(/[ \t]+/g, ' ')
    .trim();

/** A message without what differs between two runs of the same fault: places, ports, ids, times and temporary paths. */
export const steadyMessage = (message: string): string =>
  PASSING_DETAILS.reduce(
    (text, [detail, mark]) => text.replace(detail, mark),
    withoutPlaces(message).replace(/[^\s'"`()<>=,]+/g, steadyPath),
  );

/** Without the figures that change while the problem stays: the number of another line, and by how much a limit is passed. */
export const steadyRuffMessage = (message: string): string =>
  message.replace(/ (?:from|on|at) line \d+/g, '').replace(/\(\d+ ?> ?(\d+)\)/g, '(above $1)');

const TAKEN =
  /\b(EADDRINUSE|EBUSY|ELOCKED|SQLITE_BUSY)\b|address already in use|database is locked|port \d+ is (already )?in use/i;
const OUT_OF_REACH = /\b(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|ETIMEDOUT|EMFILE)\b|connection refused/i;

/** Something else held a port or a lock that it needed. */
export const isClash = ({ message }: Failure): boolean => TAKEN.test(message);

/** It names something outside the tree, which may have been otherwise when an earlier result was reached. */
export const dependsOnMachine = ({ message }: Failure): boolean => TAKEN.test(message) || OUT_OF_REACH.test(message);

/** A runner prints its tests' titles too, and those speak of errors. */
const PASSING_TEST = /^([✔✓√]|ok \d)/;
const ERROR_WITH_MESSAGE = /^\W*(\w*(Error|Exception)|error|fatal|panic)\b.*:\s*\S/;
const ERROR_LINE = /^\W*(\w*(Error|Exception)\b|error\b|fatal\b|panic\b)/;
const VAGUE_LINE = /\b(error|fail|failed|cannot|could not|not found)\b/i;

/** The one line that best says why, in the tool's own words. */
export function causeOf({ level, message }: Failure): string {
  const lines = message
    .replaceAll('{root}/', '')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /\p{L}/u.test(line) && !PASSING_TEST.test(line));
  const telling =
    level === 'output' || level === 'run'
      ? [TAKEN, OUT_OF_REACH, ERROR_WITH_MESSAGE, ERROR_LINE, VAGUE_LINE]
      : [TAKEN, OUT_OF_REACH];
  const found = telling.map((pattern) => lines.find((line) => pattern.test(line))).find(Boolean);
  const at = found === undefined ? 0 : lines.indexOf(found);
  // A line that ends in a colon is only the heading of what follows.
  return clip(lines.slice(at, at + (lines[at]?.endsWith(':') ? 2 : 1)).join(' ') || 'it gave no message', 200);
}

/** The `cause` of every obstacle that is a sandbox's doing. */
export const SANDBOX_CAUSE = 'sandbox';

export const OUTSIDE_THE_SANDBOX =
  'To verify the change, run `oguard check --mode final` outside the sandbox, or ask the user to.';
