// One way in which a repository runs ruff, without the flags that would have it write.
import { posix } from 'node:path';
import type { PythonSettings } from '../interpreter.ts';

export type Subcommand = 'check' | 'format';

export interface RuffCall {
  subcommand: Subcommand;
  /** From the repository's root. */
  cwd: string;
  /** Those that choose rules, settings and files. */
  flags: string[];
  /** From `cwd`. With none, it takes in that folder. */
  targets: string[];
  /** It fails for a problem even where its config has it fixed. */
  failsOnFix?: boolean;
  /** Patterns that a path must all match, and those of which it must match none. */
  only?: string[];
  except?: string[];
}

export interface RuffSettings extends Pick<PythonSettings, 'venv'> {
  calls: RuffCall[];
  /** Folders whose files have a check of their own. */
  others: string[];
}

export interface ParsedCall extends RuffCall {
  /** It is there to pass or fail the code, and not to edit it or to show something. */
  isGate: boolean;
  /** It has no flag that the guard does not know. */
  isUnderstood: boolean;
}

const KEPT_WITH_VALUE =
  /^--(config|(extend-)?(select|ignore|exclude|per-file-ignores|fixable|unfixable)|extension|line-length|target-version)$/;
const KEPT = /^--(isolated|ignore-noqa|(no-)?(preview|force-exclude|respect-gitignore|unsafe-fixes))$/;
const DROPPED_WITH_VALUE = /^(-o|--(output-(format|file)|cache-dir|color))$/;
const DROPPED =
  /^(-[nqsv]|--(check|diff|fix|no-fix(-only)?|(no-)?show-fixes|exit-non-zero-on-(fix|format)|no-cache|quiet|silent|statistics|verbose))$/;
const NO_GATE = /^(-[ehw]|--(exit-zero|fix-only|watch|add-(noqa|ignore)|show-(files|settings)|stdin-filename|help))$/;

export function parseCall(subcommand: Subcommand, cwd: string, args: string[]): ParsedCall {
  const call: ParsedCall = { subcommand, cwd, flags: [], targets: [], isGate: true, isUnderstood: true };
  const rest = args.filter((word) => word !== '--');
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const name = word.split('=')[0]!;
    const takesNext = name === word && (KEPT_WITH_VALUE.test(name) || DROPPED_WITH_VALUE.test(name));
    const whole = takesNext ? `${name}=${rest.shift() ?? ''}` : word;
    if (!word.startsWith('-')) call.targets.push(posix.normalize(word).replace(/(?<=.)\/$/, ''));
    else if (KEPT.test(name) || KEPT_WITH_VALUE.test(name)) call.flags.push(whole);
    else if (NO_GATE.test(name)) call.isGate = false;
    else if (!DROPPED.test(name) && !DROPPED_WITH_VALUE.test(name)) call.isUnderstood = false;
  }
  const has = (...flags: string[]): boolean => flags.some((flag) => args.includes(flag));
  const failsOnFix = has('--no-fix', '--exit-non-zero-on-fix');
  const judges =
    subcommand === 'format' ? has('--check', '--diff', '--exit-non-zero-on-format') : failsOnFix || !has('--fix', '--diff');
  return { ...call, isGate: call.isGate && judges, ...(failsOnFix && { failsOnFix }) };
}

export const PROVIDERS: Record<Subcommand, string> = { check: 'ruff', format: 'ruff-format' };

export const CONFIG_NAMES = ['.ruff.toml', 'ruff.toml', 'pyproject.toml'];

/** Globs of the files with these endings below a folder, and of the configs that may hold for them. */
export function globsFor(folder: string, above: string[], endings: string[]): string[] {
  const literal = (path: string): string => path.replace(/[*?[(){}!@+|]/g, '[$&]');
  return [
    ...[...endings.map((ending) => `*.${ending}`), ...CONFIG_NAMES].map((name) => posix.join(literal(folder), '**', name)),
    ...above.map(literal),
  ];
}
