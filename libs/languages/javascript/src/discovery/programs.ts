import type { CheckKind, Tool } from '@oguard/model';
import { baseName, wordsOf } from '@oguard/util';
import type { Segment } from './script.ts';

/** What a script's command turns out to be. */
export interface Recognised {
  /** `delegate` hands the work to other projects' scripts; `noise` does nothing that could fail a change. */
  role: CheckKind | 'delegate' | 'noise' | 'unknown';
  tool: Tool;
  launcher: string[];
  args: string[];
  /** Set when it watches or fixes, and cannot be made not to. */
  danger?: string;
  /** It is a linter that fixes what it can, and fails on the rest. Only a run in a copy tells which is which. */
  fixes?: boolean;
}

const TOOLS: Record<string, [CheckKind, Tool]> = {
  vitest: ['test', 'vitest'],
  jest: ['test', 'jest'],
  tsc: ['typecheck', 'tsc'],
  tsgo: ['typecheck', 'tsc'],
  'vue-tsc': ['typecheck', 'tsc'],
  eslint: ['lint', 'eslint'],
  oxlint: ['lint', 'oxlint'],
  biome: ['lint', 'biome'],
};
const FORMATTERS = /^(prettier|oxfmt|dprint)$/;
const OTHER_LINTERS =
  /^(prettier|oxfmt|dprint|xo|standard|ts-standard|stylelint|markdownlint(-cli2)?|tslint|jshint|knip|cspell|publint|attw|depcheck|sherif|htmlhint|html-validate|secretlint|ls-lint|type-coverage|ember-template-lint)$/;
const OTHER_COMPILERS = /^(svelte-check|glint|astro-check|astro check|(nuxi|nuxt) typecheck|(flow|deno) check)( |$)/;
/** A step with one of these words makes something that later steps read. */
const MAKES =
  /^((pre)?build|compile|sync|prepare|gen|generate|codegen|typegen|rimraf|rm|mkdir|clean|tsup|tsdown|rollup|webpack|esbuild|unbuild)$/;
const OTHER_RUNNERS = /^(mocha|_mocha|ava|tap|tape|uvu|jasmine|karma|qunit|borp|tsd|tstyche)$/;
// These upload coverage, or read it. Those that hold a threshold run with the whole suite.
const COVERAGE_STEP =
  /^((cat|codecov|coveralls)\b.*(lcov|codecov|coveralls)|codecov|coveralls|(nyc|c8|istanbul) (report|check-coverage))/;
const FIXES =
  /^--(fix(-dangerously|-suggestions)?|write|apply(-unsafe)?|unsafe|update(-snapshots?|Snapshot)?|test-update-snapshots)(=(?!false).*)?$/;
const WRAPPED = /^(node|tsx|jest|vitest)$/;
const WATCHES = /^--(watch(All|-all)?|ui|open)(=true)?$/;

export function recognise(segment: Segment): Recognised {
  const words = unwrap(segment.words);
  const at = programIndex(words);
  const name = baseName(words[at] ?? '').replace(/\.[cm]?js$/, '');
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
  if (COVERAGE_STEP.test(words.join(' '))) return other('noise');
  if (delegates(words)) return other('delegate');
  const test = words.indexOf('--test');
  const known =
    TOOLS[name] ?? (test > 0 && /^(node|tsx)$/.test(baseName(words[0]!)) ? (['test', 'node-test'] as const) : undefined);
  const linter = (): Recognised => {
    const found = other('lint');
    return { ...found, fixes: found.danger === 'it edits files' && segment.literal && !FORMATTERS.test(name) };
  };
  if (OTHER_COMPILERS.test([name, ...args].join(' '))) return other('typecheck');
  if (!known) return OTHER_LINTERS.test(name) ? linter() : other(OTHER_RUNNERS.test(name) ? 'test' : 'unknown');
  const [role, tool] = known;
  if (!segment.literal || (tool === 'vitest' && /^(bench|typecheck)$/.test(args[0] ?? ''))) return other(role);
  const split = tool === 'node-test' ? 1 : at + 1;
  // To Jest, `-w` is the number of workers.
  const short = tool === 'vitest' ? /^(-[wu]|--no-run)$/ : tool === 'jest' ? /^-u$/ : tool === 'tsc' ? /^-w$/ : /^$/;
  const safe = words.slice(split).filter((word) => !FIXES.test(word) && !WATCHES.test(word) && !short.test(word));
  const launcher = words.slice(0, split);
  const fixFlags = role === 'lint' ? args.filter((word) => FIXES.test(word)) : [];
  if (fixFlags.length === 0) return { role, tool, launcher, args: safe };
  // A problem that the script would fix does not fail it.
  if (tool === 'eslint') return { role, tool, launcher, args: [...safe, '--fix-dry-run'] };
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

/** The words of `c8` or `nyc` before a runner that they wrap. */
export function coverageWrapperOf({ words, literal }: Segment): string[] {
  const start = /^(npx|bunx|pnpm|yarn)$/.test(words[0] ?? '') ? 1 : 0;
  if (!literal || !/^(c8|nyc)$/.test(words[start] ?? '')) return [];
  const end = words.findIndex((word) => WRAPPED.test(word) || OTHER_RUNNERS.test(word));
  const wrapper = end < 0 ? [] : words.slice(start, end);
  return wrapper.filter((word, index) => index < wrapper.length - 1 || !/^(npx|bunx)$/.test(word));
}

/** Runners that watch unless told not to, even in CI. */
export function runningOnce(segment: Segment): Segment {
  const flag = { 'ng test': '--watch=false', 'karma start': '--single-run' }[unwrap(segment.words).slice(0, 2).join(' ')];
  return flag && !/--(no-)?(watch|single-run)/.test(segment.text) ? { ...segment, text: `${segment.text} ${flag}` } : segment;
}

/** Why a command must never be run by the guard. */
export function dangerOf(segment: Segment): string | undefined {
  const words = unwrap(segment.words);
  return dangerIn(baseName(words[programIndex(words)] ?? ''), words);
}

function dangerIn(name: string, words: string[]): string | undefined {
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  const shortWatch = has(/^-w$/) && has(/^(mocha|ava|tap|tsc|vue-tsc|vitest|rollup|vite|webpack|babel)$/);
  if (has(WATCHES) || shortWatch || has(/^(nodemon|chokidar|onchange|tsc-watch)$/) || words[1] === 'watch') return 'it watches';
  const formats =
    (name === 'prettier' && has(/^-w$/)) ||
    (name === 'oxfmt' && !has(/^--(check|list-different)$/)) ||
    (name === 'dprint' && has(/^fmt$/));
  return has(FIXES) || formats || (has(/^(ava|jest|vitest)$/) && has(/^-u$/)) ? 'it edits files' : undefined;
}

/** Drops package runners, whose job the PATH does, and coverage wrappers, whose thresholds a subset cannot meet. */
function unwrap(words: string[]): string[] {
  const [first = '', second = ''] = words;
  const afterFlags = (from: number): string[] =>
    words.slice(
      from +
        Math.max(
          0,
          words.slice(from).findIndex((word) => !word.startsWith('-')),
        ),
    );
  if (/^(npx|bunx)$/.test(first)) return unwrap(afterFlags(1));
  if (/^(npm|pnpm|yarn)$/.test(first) && second === 'exec') return unwrap(afterFlags(2));
  if (
    /^(pnpm|yarn|bun)$/.test(first) &&
    (second in TOOLS ||
      OTHER_COMPILERS.test(words.slice(1).join(' ')) ||
      OTHER_LINTERS.test(second) ||
      OTHER_RUNNERS.test(second))
  )
    return words.slice(1);
  const wrapped = /^(c8|nyc)$/.test(first) ? words.findIndex((word) => WRAPPED.test(word)) : -1;
  return wrapped > 0 ? words.slice(wrapped) : words;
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

function delegates([program = '', ...args]: string[]): boolean {
  if (/^(nx|turbo|lerna|moon|rush|lage|wsrun|oguard)$/.test(program)) return true;
  const spreads =
    /^(-r|--recursive|-F|--filter(=.*)?|-ws|--ws|--workspaces?(=.*)?|workspaces?|nx|turbo|lerna|-C|--dir|--prefix(=.*)?|--cwd)$/;
  return /^(npm|pnpm|yarn|bun)$/.test(program) && args.some((arg) => spreads.test(arg) || (program === 'npm' && arg === '-w'));
}
