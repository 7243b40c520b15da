// Which tool a step of a script runs, and whether the guard may run it.
import { launchedProgram, mayDownload, runsInOtherPackages } from '@oguard/shell';
import type { CheckKind, Tool } from '@oguard/model';
import { baseName, wordsOf } from '@oguard/util';
import type { Segment } from './script.ts';
import { TOOLS } from '../tools/table.ts';

/** Why the guard must never run a command. Each reads as the end of a sentence. */
export type Danger = 'it watches' | 'it edits files';

/** What a script's command turns out to be. */
export interface Recognised {
  /** `delegate` hands the work to other projects' scripts; `noise` does nothing that could fail a change. */
  role: CheckKind | 'delegate' | 'noise' | 'unknown';
  tool: Tool;
  launcher: string[];
  args: string[];
  /** Set when it watches or fixes, and cannot be made not to. */
  danger?: Danger;
  /** It is a linter that fixes what it can, and fails on the rest. Only a run in a copy tells which is which. */
  fixes?: boolean;
  endToEnd?: boolean;
}

const KNOWN = Object.entries(TOOLS).map(([tool, descriptor]) => ({
  tool,
  kind: descriptor.kind,
  endToEnd: descriptor.kind === 'test' && descriptor.endToEnd,
  ...descriptor.script,
}));
type Known = (typeof KNOWN)[number];

const toolCalled = (name: string): Known | undefined =>
  KNOWN.find(({ programs, onlyWith, subcommand }) => !onlyWith && !subcommand && programs.includes(name));

/** A tool that is one subcommand of a program, as `bun test` is. */
const toolWithSubcommand = (name: string, args: string[]): Known | undefined =>
  KNOWN.find(({ programs, subcommand }) => subcommand && programs.includes(name) && subcommand === args.find(isNoFlag));

const isNoFlag = (word: string): boolean => !word.startsWith('-');

const isKnownRunner = (name: string): boolean => KNOWN.some(({ kind, programs }) => kind === 'test' && programs.includes(name));

/** The programs for which a flag is one of their `watchFlags` or `updateFlags`. */
const programsWith = (flags: 'watchFlags' | 'updateFlags', flag: string): string[] =>
  KNOWN.flatMap((known) => (known[flags]?.includes(flag) ? known.programs : []));

const WATCH_WITH_W = [...programsWith('watchFlags', '-w'), 'ava', 'tap', 'rollup', 'vite', 'webpack', 'babel'];
const UPDATE_WITH_U = [...programsWith('updateFlags', '-u'), 'ava'];
const FORMATTERS = /^(prettier|oxfmt|dprint)$/;
const OTHER_LINTERS =
  /^(prettier|oxfmt|dprint|xo|standard|ts-standard|stylelint|markdownlint(-cli2)?|tslint|jshint|knip|cspell|publint|attw|depcheck|sherif|htmlhint|html-validate|secretlint|ls-lint|type-coverage|ember-template-lint)$/;
const OTHER_COMPILERS = /^(glint|astro-check|(nuxi|nuxt) typecheck|(flow|deno) check)( |$)/;
/** A step with one of these words makes something that later steps read. */
const MAKES =
  /^((pre)?build|compile|sync|prepare|gen|generate|codegen|typegen|rimraf|rm|mkdir|clean|tsup|tsdown|rollup|webpack|esbuild|unbuild)$/;
const OTHER_RUNNERS = /^(ava|tap|tape|uvu|jasmine|karma|qunit|borp|tsd|tstyche)$/;
// These upload coverage, or read it. Those that hold a threshold run with the whole suite.
const COVERAGE_STEP =
  /^((cat|codecov|coveralls)\b.*(lcov|codecov|coveralls)|codecov|coveralls|(nyc|c8|istanbul) (report|check-coverage))/;
const FIXES =
  /^--(fix(-dangerously|-suggestions)?|write|apply(-unsafe)?|unsafe|update(-snapshots?|Snapshot)?|test-update-snapshots)(=(?!false).*)?$/;
const WATCHES = /^--(watch(All|-all)?|ui|open)(=true)?$/;

export function recognise(segment: Segment): Recognised {
  const words = unwrap(segment.words);
  const at = programIndex(words);
  const name = programOf(words);
  const args = words.slice(at + 1);
  const other = (role: Recognised['role']): Recognised => ({
    role,
    tool: 'other',
    launcher: words,
    args: [],
    danger: dangerIn(name, words),
  });

  const isAlone = segment.literal || !/[&|;]/.test(segment.text);
  if (/^(echo|true|exit|:)$/.test(name) && isAlone && !segment.writesFile) return other('noise');
  if (COVERAGE_STEP.test(words.slice(launcherLength(words)).join(' '))) return other('noise');
  if (words[0] === 'oguard' || runsInOtherPackages(words)) return other('delegate');
  if (OTHER_COMPILERS.test([name, ...args].join(' '))) return other('typecheck');

  const known = toolCalled(name) ?? toolWithSubcommand(name, args) ?? toolWithFlag(words);
  if (known) {
    const marks = known.endToEnd && { endToEnd: true };
    const isWhole = known.otherSubcommands?.includes(args[0] ?? '') || args.some((word) => known.wholeWith?.test(word));
    if (!segment.literal || isWhole) return { ...other(known.kind), ...marks };
    if (known.subcommand) {
      const rest = args.toSpliced(args.indexOf(known.subcommand), 1);
      return { ...madeSafe(known, [...words.slice(0, at + 1), known.subcommand], rest), ...marks };
    }
    const end = known.onlyWith ? 1 : at + 1;
    return madeSafe(known, words.slice(0, end), words.slice(end));
  }
  if (!OTHER_LINTERS.test(name)) return other(OTHER_RUNNERS.test(name) ? 'test' : 'unknown');
  const linter = other('lint');
  return { ...linter, fixes: linter.danger === 'it edits files' && segment.literal && !FORMATTERS.test(name) };
}

/** A tool that is a mode of another program, as `node --test` is. */
const toolWithFlag = ([program = '', ...args]: string[]): Known | undefined =>
  KNOWN.find(({ programs, onlyWith }) => onlyWith && args.includes(onlyWith) && programs.includes(baseName(program)));

/** A known tool's command, without the flags that would make it watch or edit files. */
function madeSafe(known: Known, launcher: string[], args: string[]): Recognised {
  const { tool, kind: role, watchFlags = [], updateFlags = [], dryRunFlag } = known;
  const unsafe = new Set([...watchFlags, ...updateFlags]);
  const safe = args.filter((word) => !FIXES.test(word) && !WATCHES.test(word) && !unsafe.has(word));
  const fixFlags = role === 'lint' ? args.filter((word) => FIXES.test(word)) : [];
  if (fixFlags.length === 0) return { role, tool, launcher, args: safe };
  // A problem that the script would fix does not fail it.
  if (dryRunFlag) return { role, tool, launcher, args: [...safe, dryRunFlag] };
  return { role, tool, launcher, args: [...safe, ...fixFlags], fixes: true };
}

export const programOf = (words: string[]): string => baseName(words[programIndex(words)] ?? '').replace(/\.[cm]?js$/, '');

/** Whether a step that is no known checker makes something for the steps after it. */
export function prepares({ words, trail }: Segment): boolean {
  const inner = unwrap(words);
  const named = [
    ...inner
      .slice(0, 3)
      .filter((word) => !word.startsWith('-'))
      .map(baseName),
    ...trail.slice(1),
  ].flatMap(wordsOf);
  const isHook = /^pre(?!ttier)/.test(trail.at(-1) ?? '');
  return isHook || (named.some((word) => MAKES.test(word)) && !named.some((word) => /^(check|verify|validate|lint)$/.test(word)));
}

/** How many words of a launcher stand before the program, as in `npx -y c8` and `pnpm exec c8`. */
export function launcherLength(words: string[]): number {
  const launched = words[0] === 'bun' ? undefined : launchedProgram(words, () => true);
  return launched ? words.length - launched.length : 0;
}

/** The words of `c8` or `nyc` before a runner that they wrap. */
export function coverageWrapperOf({ words, literal }: Segment): string[] {
  const start = launcherLength(words);
  if (!literal || !/^(c8|nyc)$/.test(words[start] ?? '')) return [];
  const end = words.findIndex((word) => isKnownRunner(word) || OTHER_RUNNERS.test(word));
  const wrapper = end < 0 ? [] : words.slice(start, end);
  return wrapper.filter((word, index) => index < wrapper.length - 1 || !mayDownload(word));
}

/** Runners that watch unless told not to, even in CI. */
export function runningOnce(segment: Segment): Segment {
  const flag = { 'ng test': '--watch=false', 'karma start': '--single-run' }[unwrap(segment.words).slice(0, 2).join(' ')];
  return flag && !/--(no-)?(watch|single-run)/.test(segment.text) ? { ...segment, text: `${segment.text} ${flag}` } : segment;
}

/** Why a command must never be run by the guard. */
export function dangerOf(segment: Segment): Danger | undefined {
  const words = unwrap(segment.words);
  return dangerIn(baseName(words[programIndex(words)] ?? ''), words);
}

function dangerIn(name: string, words: string[]): Danger | undefined {
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  const shortWatch = has(/^-w$/) && WATCH_WITH_W.some((program) => words.includes(program));
  if (has(WATCHES) || shortWatch || has(/^(nodemon|chokidar|onchange|tsc-watch)$/) || words[1] === 'watch') return 'it watches';
  const formats =
    (name === 'prettier' && has(/^-w$/)) ||
    (name === 'oxfmt' && !has(/^--(check|list-different)$/)) ||
    (name === 'dprint' && has(/^fmt$/)) ||
    (/(^|[ /])ruff format( |$)/.test(words.join(' ')) && !has(/^--(check|diff)$/));
  const updates = has(/^-u$/) && UPDATE_WITH_U.some((program) => words.includes(program));
  return has(FIXES) || formats || updates ? 'it edits files' : undefined;
}

/** Drops package runners, whose job the PATH does, and coverage wrappers, whose thresholds a subset cannot meet. */
function unwrap(words: string[]): string[] {
  // Where Bun has no script of that name, `bun run` starts the program.
  const isBunRun = words[0] === 'bun' && words[1] === 'run' && isChecker(words.slice(2));
  const launched = isBunRun ? words.slice(2) : launchedProgram(words, isChecker);
  if (launched) return unwrap(launched);
  const wrapped = /^(c8|nyc)$/.test(words[0] ?? '') ? words.findIndex(isKnownRunner) : -1;
  // A program between the two may set variables.
  const isDirect = !words.slice(0, wrapped).some((word) => /^(cross-env|env|env-cmd|dotenvx?)$/.test(word));
  return wrapped > 0 && isDirect ? words.slice(wrapped) : words;
}

function isChecker(words: string[]): boolean {
  const [name = ''] = words;
  return (
    toolCalled(name) !== undefined ||
    toolWithSubcommand(name, words.slice(1)) !== undefined ||
    OTHER_COMPILERS.test(words.join(' ')) ||
    OTHER_LINTERS.test(name) ||
    OTHER_RUNNERS.test(name)
  );
}

/** Looks past `node path/to/tool` and `dotenv ... -- tool`. */
function programIndex(words: string[]): number {
  if (words[0] === 'node')
    return Math.max(
      0,
      words.findIndex((word) => word.includes('node_modules/') && !word.startsWith('-')),
    );
  return /^(dotenvx?|env-cmd)$/.test(words[0] ?? '') ? words.indexOf('--') + 1 : 0;
}
