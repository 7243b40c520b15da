// Tells that a small working tree is as it was. Up to about a thousand files, that is quicker than starting git four times.
import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { stampFrom, stampOf, stateDirOf } from '@oguard/os';
import { digest } from '@oguard/util';
import { commonDirOf, gitDirOf } from '../repository/layout.ts';
import { isVerdictFile } from './verdict-files.ts';

const GIT = process.platform === 'win32' ? 'git.exe' : 'git';
const MOST_ENTRIES = 1000;
/** An index takes about a hundred bytes for each file. */
const LARGEST_INDEX = MOST_ENTRIES * 80;
/** Pruning spares the objects that git wrote in the last hour, so git must write a tree in use again well before that. */
const RENEWED_MS = 10 * 60_000;

const NAMES_A_FILE = /\b(?:path|excludesfile|attributesfile)[ \t]*=[ \t]*(.*)/gi;
/** A value with no escape, comment, other user's home or placeholder, which git would have to read. */
const PLAIN_PATH = /^("?)(~\/[^"#;\\]*|[^~%"#;\\][^"#;\\]*)\1$/;

/** A file there is no content, unless it is tracked. */
export const UNVISITED = /[\t/](node_modules|\.oguard\/state)[/\0]/;

type Stamps = (string | undefined)[];

/**
 * Differs after any change to a file, to the index, or to what git ignores.
 * Undefined for a large tree, for one that holds another repository, and while a change is too new to be told from the next.
 */
export function fingerprintOf(root: string): string | undefined {
  try {
    if (statSync(join(gitDirOf(root), 'index')).size > LARGEST_INDEX) return undefined;
    const stamps = [...stampsOfSettings(root), ...stampsOfGit(root), ...stampsOfFiles(root)];
    return stamps.includes(undefined) ? undefined : digest(stamps, Math.floor(Date.now() / RENEWED_MS));
  } catch {
    // A file has vanished or cannot be read, which git deals with.
    return undefined;
  }
}

function stampsOfFiles(root: string): Stamps {
  const stamps = [stampOf(root)];
  const [folders, stateDir] = [[root], stateDirOf(root)];
  for (const folder of folders) {
    const names = readdirSync(folder);
    if (stamps.length + names.length > MOST_ENTRIES || (folder !== root && names.includes('.git'))) return [undefined];
    for (const name of names) {
      const path = join(folder, name);
      if (name === '.git' || name === 'node_modules' || path === stateDir) continue;
      const stats = lstatSync(path);
      // Git for Windows may look behind a junction.
      if (process.platform === 'win32' && stats.isSymbolicLink()) return [undefined];
      // FAT keeps no time of change.
      const stamp = stampFrom({ ino: stats.ino, size: stats.size, ctimeMs: Math.max(stats.ctimeMs, stats.mtimeMs) });
      // Whether an empty file awaits a verdict depends on where this process prints.
      stamps.push(
        stamp && `${path} ${stamp} ${stats.ctimeMs} ${stats.mtimeMs} ${stats.mode} ${stats.size === 0 && isVerdictFile(path)}`,
      );
      if (stats.isDirectory()) folders.push(path);
    }
  }
  return stamps;
}

/** The tree may borrow objects that `git gc` removes, and the guard's own may have been deleted. */
function stampsOfGit(root: string): Stamps {
  const borrowed = join(commonDirOf(root), 'objects');
  const own = statSync(join(stateDirOf(root), 'objects'));
  return [...[join(gitDirOf(root), 'index'), borrowed, join(borrowed, 'pack')].map(stampOf), `${own.ino} ${own.birthtimeMs}`];
}

function stampsOfSettings(root: string): Stamps {
  const { env } = process;
  const home = env.HOME ?? homedir();
  const personal = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git');
  const shared = commonDirOf(root);
  const files = new Set([
    ...systemFolders().flatMap((folder) => ['gitconfig', 'gitattributes'].map((name) => join(folder, name))),
    ...(env.GIT_CONFIG_SYSTEM ? [env.GIT_CONFIG_SYSTEM] : []),
    env.GIT_CONFIG_GLOBAL ?? join(home, '.gitconfig'),
    ...['config', 'ignore', 'attributes'].map((name) => join(personal, name)),
    ...['config', 'info/exclude', 'info/attributes'].map((name) => join(shared, name)),
    // A config may be included on some branches only.
    ...['config.worktree', 'HEAD'].map((name) => join(gitDirOf(root), name)),
  ]);
  const variables = JSON.stringify(Object.entries(env).filter(([name]) => /^GIT_(CONFIG|ATTR)/.test(name)));
  if (/include|(excludes|attributes)file|attr[._](tree|source)/i.test(variables)) return [undefined];
  const stamps: Stamps = [variables];
  for (const file of files) {
    const stamp = stampOf(resolve(root, file));
    // Which of the places that hold no file are tried depends on the `PATH`.
    if (stamp !== '') stamps.push(stamp && `${file} ${stamp}`);
    if (!stamp || !statSync(resolve(root, file)).isFile()) continue;
    const text = readFileSync(resolve(root, file), 'utf8');
    // Attributes that come from a branch change with no file of these.
    if (/^\s*\[attr\]\s*(tree\b|$)/im.test(text)) return [undefined];
    for (const [, value] of text.matchAll(NAMES_A_FILE)) {
      const named = PLAIN_PATH.exec(value!.trim())?.[2]?.replace(/^~/, () => home);
      if (named === undefined) return [undefined];
      for (const from of [dirname(file), root]) files.add(resolve(root, from, named));
    }
  }
  return stamps;
}

/** Git's own settings lie beside the folder that holds it, unless that is `/usr/bin`. */
function systemFolders(): string[] {
  const homes = (process.env.PATH ?? '').split(delimiter).filter((folder) => existsSync(join(folder, GIT)));
  return ['/etc', ...homes.map((folder) => join(folder, '..', 'etc'))];
}
