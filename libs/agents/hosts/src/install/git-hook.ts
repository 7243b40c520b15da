import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readText, withoutGitLocation } from '@oguard/os';
import { GuardError } from '@oguard/util';
import { commandLine, launchOf } from './command.ts';
import { isExecutable, readExactly, realPath, save } from './disk.ts';
import type { Installer } from './installer.ts';
import type { Launch } from './launch.ts';

const BLOCK = /^# oguard: begin.*\n(?:.*\n)*?# oguard: end\n/m;
const SHEBANG = '#!/bin/sh\n';
const MADE_HERE = '# Written by `oguard install git-hook`.\n';
const CHAIN = 'exec "$0.before-oguard" "$@"\n';

const holds = (text: string): boolean => BLOCK.test(text);
const setAside = (path: string): string => `${path}.before-oguard`;

/** Husky writes its own folder afresh at each install, and from there runs the file above with `sh`. */
const isHusky = (folder: string): boolean => existsSync(join(folder, '_', 'h'));

function hookFile(root: string): string {
  // The shared git runner turns hooks off, which would hide core.hooksPath.
  const env = withoutGitLocation(process.env);
  const { stdout } = spawnSync('git', ['rev-parse', '--git-path', 'hooks'], { cwd: root, env, encoding: 'utf8' });
  const folder = resolve(root, stdout.replace(/\n$/, ''));
  return join(basename(folder) === '_' && isHusky(dirname(folder)) ? dirname(folder) : folder, 'pre-commit');
}

/** Fast mode's own few seconds would let a commit through whose tests had not ended. */
const WAIT_SECONDS = 3600;

const CANNOT_START =
  'The commit is stopped: oguard or Node is missing or broken. Install it, commit with OGUARD=off, or delete the oguard lines from $0.';

/**
 * A first commit has no baseline to be judged against. Exit 2 is a block. An error about one change must not stop its
 * commit, but a guard that cannot start would let every commit through.
 */
function block(launch: Launch): string {
  const start = commandLine(launch, { entry: 'cli.cjs', args: [], from: '$PWD', program: 'oguard', idle: 'exit 127' });
  return `# oguard: begin (OGUARD=off skips this)
run_oguard() {
  ${start}"$@"
}
if [ "\${OGUARD:-}" != off ] && git rev-parse --quiet --verify HEAD >/dev/null; then
  run_oguard check --staged --fail-on block --budget ${WAIT_SECONDS} || {
    [ $? != 2 ] || exit 2
    run_oguard self-test >/dev/null || { echo "${CANNOT_START}" >&2; exit 1; }
    echo "oguard gave no verdict, so this commit is NOT CHECKED." >&2
  }
fi
# oguard: end
`;
}

function isShellScript(path: string): boolean {
  const start = readFileSync(path).toString('latin1', 0, 200);
  return start.startsWith('#!') ? /^#!.*\b(?:ba|da|k|z)?sh\b.*\n/.test(start) : !start.includes('\0');
}

export const gitHook: Installer = {
  entry: 'cli.cjs',
  holds,
  sites({ project }) {
    const path = project && hookFile(project.root);
    return path ? (['personal', 'shared'] as const).map((scope) => ({ scope, path })) : [];
  },
  read(path) {
    const found = BLOCK.exec(readText(path) ?? '')?.[0];
    if (!found) return undefined;
    const launch = launchOf(/^ *(sh -c .*)$/m.exec(found)?.[1] ?? '');
    return { path, launch, faults: launch && found === block(launch) ? [] : ['the hook is outdated or was edited'] };
  },
  add(path, launch) {
    if (!existsSync(path)) {
      save(path, SHEBANG + block(launch) + MADE_HERE, 0o777);
      return true;
    }
    if (!isExecutable(path) && !isHusky(dirname(path)))
      throw new GuardError(
        'file-in-the-way',
        `${path} is not executable, so git ignores it.`,
        'Make it executable or move it away, then run this again.',
      );
    if (!isShellScript(path)) {
      if (existsSync(setAside(path)))
        throw new GuardError('file-in-the-way', `${setAside(path)} exists already.`, 'Move it away, then run this again.');
      renameSync(path, setAside(path));
      save(path, SHEBANG + block(launch) + CHAIN, 0o777);
      return true;
    }
    const before = readExactly(path)!;
    // It goes first, because the other hook may end in `exit` or `exec`.
    const after = holds(before)
      ? before.replace(BLOCK, () => block(launch))
      : before.replace(/^(?:#!.*\n)?/, (shebang) => shebang + block(launch));
    if (after !== before) save(path, after);
    return after !== before;
  },
  remove(path) {
    if (!holds(readText(path) ?? '')) return false;
    const rest = readExactly(path)!.replace(BLOCK, '');
    if (rest === SHEBANG + CHAIN && existsSync(setAside(path))) renameSync(setAside(path), path);
    else if (rest === SHEBANG + MADE_HERE) rmSync(realPath(path));
    else save(path, rest.replace(MADE_HERE, ''));
    return true;
  },
  obstacles: (installations) =>
    installations
      .filter(({ path }) => !isExecutable(path) && !isHusky(dirname(path)))
      .map(({ path }) => ({
        code: 'hooks-disabled',
        message: `${path} is not executable, so git ignores it.`,
        next_action: 'Make it executable with `chmod +x`.',
      })),
};
