import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { shellJoin, shellQuote, shownLine, unique, type Command, type PlannedCheck } from '@oguard/model';
import { usesPlugAndPlay, withPackages } from '@oguard/system';
import { focusedLine } from './provided/driver.ts';
import { providerOf } from './providers.ts';

/** Shell text, run from the repository root, that shows a check's result without the guard. With `until`, it stops at that build. */
export function reproduceLine(root: string, check: PlannedCheck, until?: string): string {
  const builds = check.builds.map((build) => build.command);
  const last = builds.findIndex((build) => build.id === until);
  const steps = [
    ...builds.slice(0, last < 0 ? undefined : last + 1).map((build) => stepLine(root, build, [])),
    ...(last < 0 && check.command.kind !== 'build' ? [stepLine(root, check.command, check.files)] : []),
  ];
  return steps.length === 1 ? steps[0]! : steps.map((step) => `(${step})`).join(' && ');
}

function stepLine(root: string, command: Command, files: string[]): string {
  const depth = command.cwd === '.' ? 0 : command.cwd.split('/').length;
  const bins = Array.from({ length: depth + 1 }, (_, up) => `${'../'.repeat(up)}node_modules/.bin`).filter((bin) =>
    existsSync(join(root, command.cwd, bin)),
  );
  // Runners write missing snapshots unless they are told that this is CI.
  const env = Object.entries({ ...command.env, ...(command.kind === 'test' ? { CI: 'true' } : {}) }).map(
    ([name, value]) => `${name}=${shellQuote(value)}`,
  );
  const enter = command.cwd === '.' ? [] : [`cd ${shellQuote(command.cwd.startsWith('-') ? `./${command.cwd}` : command.cwd)}`];
  if (command.provided) return [...enter, focusedLine(command, files) ?? command.line].join(' && ');
  const words = providerOf(command).plainWords(command, files);
  if (usesPlugAndPlay(root))
    return [...enter, [...env, withPackages(root, words ? shellJoin(words) : command.line)].join(' ')].join(' && ');
  if (words) {
    const bin = bins.find((folder) => existsSync(join(root, command.cwd, folder, words[0]!)));
    return [...enter, [...env, shellJoin([posix.join(bin ?? '', words[0]!), ...words.slice(1)])].join(' ')].join(' && ');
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
  const line = shownLine(command);
  return [
    ...enter,
    ...(exported.length > 0 ? [`export ${exported.join(' ')}`] : []),
    /[;|&\n#]/.test(line.replaceAll('&&', '')) ? `sh -c ${shellQuote(line)}` : line,
  ].join(' && ');
}
