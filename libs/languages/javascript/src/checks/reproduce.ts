import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import { shownLine } from '@oguard/common';
import type { Command, PlannedCheck } from '@oguard/model';
import { findInstalled, isReadable, pathFrom, pathWithin, readText, usesPlugAndPlay, withPackages } from '@oguard/os';
import { isCode, shellJoin, shellQuote, unique } from '@oguard/util';
import { settingOf } from '../packages/script-variables.ts';
import { asWritten } from './lint/shared.ts';
import { focusedLine } from './provided/driver.ts';
import { providerOf } from './providers.ts';

/** Shell text, run from the repository root, that shows a check's result without the guard. With `until`, it stops at that build. */
export function reproduceLine(root: string, check: PlannedCheck, until?: string): string {
  const builds = check.builds.map((build) => build.command);
  const last = builds.findIndex((build) => build.id === until);
  const steps = [
    ...builds.slice(0, last < 0 ? undefined : last + 1).map((build) => stepLine(root, build, [], check)),
    ...(last < 0 && check.command.kind !== 'build' ? [stepLine(root, check.command, check.files, check)] : []),
  ];
  return steps.length === 1 ? steps[0]! : steps.map((step) => `(${step})`).join(' && ');
}

const MANAGER_VARIABLE = /\b(npm_\w+|INIT_CWD|PROJECT_CWD|PNPM_SCRIPT_SRC_DIR)\b/g;
const MOST_FILES_READ = 2000;

const namedByFile = new Map<string, string[]>();

/** The package manager's variables that a check's code names. All of them would bury the command. */
function variablesNamed(root: string, command: Command, { footprint }: PlannedCheck): Set<string> {
  const files = footprint.files.filter((path) => isCode(path) || path.endsWith('.sh')).slice(0, MOST_FILES_READ);
  const inFiles = files.flatMap((path) => {
    const full = join(root, path);
    if (!namedByFile.has(full)) {
      const isSmall = isReadable(full) && (statSync(full, { throwIfNoEntry: false })?.size ?? 0) < 2 ** 20;
      namedByFile.set(full, (isSmall ? readText(full) : undefined)?.match(MANAGER_VARIABLE) ?? []);
    }
    return namedByFile.get(full)!;
  });
  const usesManager = /\b(run-[sp]|npm-run-all)/.test(command.line) ? ['npm_execpath'] : [];
  return new Set(['NODE_OPTIONS', ...usesManager, ...(command.line.match(MANAGER_VARIABLE) ?? []), ...inFiles]);
}

/** A value as a shell word that is right in any checkout. */
function portable(root: string, cwd: string, value: string): string {
  const path = isAbsolute(value) ? pathWithin(root, value) : undefined;
  if (path === undefined) return shellQuote(value);
  return path === cwd ? '"$PWD"' : `"$PWD"/${shellQuote(pathFrom(cwd, path))}`;
}

function stepLine(root: string, command: Command, files: string[], check: PlannedCheck): string {
  const { variables, inShell } = settingOf(command.script, root);
  const named = command.script ? variablesNamed(root, command, check) : new Set();
  const given = Object.entries(variables)
    .filter(([name]) => named.has(name) && !(name in command.env))
    .map(([name, value]) => `${name}=${portable(root, command.cwd, value)}`);
  // A worktree inside another checkout may have only that checkout's programs.
  const outer = findInstalled(root, '.bin');
  const top = outer && existsSync(join(outer, '../../.git')) ? join(outer, '../..') : root;
  const below = pathWithin(top, join(root, command.cwd))!;
  const depth = below === '.' ? 0 : below.split('/').length;
  const bins = Array.from({ length: depth + 1 }, (_, up) => `${'../'.repeat(up)}node_modules/.bin`).filter((bin) =>
    existsSync(join(root, command.cwd, bin)),
  );
  // Runners write missing snapshots unless they are told that this is CI.
  const own = Object.entries({ ...command.env, ...(['test', 'coverage'].includes(command.kind) ? { CI: 'true' } : {}) });
  const env = [...given, ...own.map(([name, value]) => `${name}=${shellQuote(value)}`)];
  const enter = command.cwd === '.' ? [] : [`cd ${shellQuote(command.cwd.startsWith('-') ? `./${command.cwd}` : command.cwd)}`];
  if (command.provided) return [...enter, focusedLine(command, files) ?? command.line].join(' && ');
  const words = providerOf(command).plainWords(command, files);
  if (usesPlugAndPlay(root))
    return [...enter, [...env, withPackages(root, words ? shellJoin(words) : command.line)].join(' ')].join(' && ');
  if (words) {
    const bin = bins.find((folder) => existsSync(join(root, command.cwd, folder, words[0]!)));
    return [
      ...enter,
      [
        ...env,
        asWritten(files.length > 0 ? { ...command, patterns: [] } : command, [
          posix.join(bin ?? '', words[0]!),
          ...words.slice(1),
        ]),
      ].join(' '),
    ].join(' && ');
  }
  const exported = [
    ...env,
    ...(bins.length > 0
      ? [
          `PATH="${unique(bins)
            .map((bin) => `$PWD/${bin}`)
            .join(':')}:$PATH"`,
        ]
      : []),
  ];
  const line = inShell(providerOf(command).plainLine?.(command) ?? shownLine(command));
  return [
    ...enter,
    ...(exported.length > 0 ? [`export ${exported.join(' ')}`] : []),
    /[;|&\n#]/.test(line.replaceAll('&&', '')) ? `sh -c ${shellQuote(line)}` : line,
  ].join(' && ');
}
