// Where a repository's env files are.
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { tryGit } from '@oguard/git';
import { ancestors, decodeText, entriesIn, hasState, pathWithin, stateDirOf } from '@oguard/os';
import { anyNameIn, isCode, LANGUAGE_CACHES, USUAL_ENDINGS } from '@oguard/util';
import { looksLikeEnvFile } from './env-syntax.ts';

const LARGEST_FILE = 4 << 20;
/** A file that is known only by what is in it is small. */
const LARGEST_UNNAMED = 64 << 10;
/** How far to look into a folder that git does not list. It may be a new package, or a million build outputs. */
const MOST_FOLDERS = 30;

const ENV_NAME = /^\.env($|[._-]|rc)|\.env(\.|$)|^\.(dev\.vars|flaskenv)/;
const TEMPLATE = /[._-](example|sample|template|dist|schema)($|\.)/;
const NOT_SEARCHED = anyNameIn([
  'node_modules',
  '.git',
  '.oguard',
  '.nx',
  '.next',
  'venv',
  '.venv',
  'target',
  'dist',
  'coverage',
  ...LANGUAGE_CACHES,
]);
const OTHER_KIND = new RegExp(`\\.(json|mdx?|snap|html|s?css|svg|map|ya?ml|vue|svelte|sh|png|jpe?g|${USUAL_ENDINGS.join('|')})$`);
/** As in `node --env-file=FILE`, `dotenv -e FILE`, `env-cmd -f FILE` and `DOTENV_CONFIG_PATH=FILE`. */
const NAMING =
  /(?:--env-file(?:-if-exists)?|--envfile|dotenv_config_path|\s-[ef]|\s--file|\bsource|\s\.)[= ]+(?:"([^"]+)"|'([^']+)'|([^\s;&|"']+))/gi;

export const isEnvFileName = (path: string): boolean =>
  ENV_NAME.test(basename(path)) && !TEMPLATE.test(basename(path)) && !isCode(path) && !path.endsWith('.md');

/** Empty for what is no plain, readable file. A secrets manager may serve `.env` through a pipe, which would wait for ever. */
export function readEnvFile(path: string, largest = LARGEST_FILE): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= largest ? decodeText(readFileSync(path)) : '';
  } catch {
    return '';
  }
}

/** Directly in a folder. */
export const envFilesIn = (folder: string): string[] =>
  entriesIn(folder).flatMap(({ name }) => (isEnvFileName(name) ? join(folder, name) : []));

/** Anywhere in the worktree, tracked, untracked or ignored. */
export function searchEnvFiles(root: string): string[] {
  const paths = tryGit(root, ['ls-files', '-z', '--cached', '--others', '--directory']).stdout.toString().split('\0');
  const submodules = Array.from(readEnvFile(join(root, '.gitmodules')).matchAll(/^\s*path\s*=\s*(.*\S)/gm), ([, path]) => path!);
  return [
    ...paths.filter((path) => !path.endsWith('/') && isEnvFileName(path)).map((path) => join(root, path)),
    ...[...paths.filter((path) => path.endsWith('/')), ...submodules].flatMap((folder) => envFilesNear(join(root, folder))),
  ];
}

function envFilesNear(top: string): string[] {
  const found: string[] = [];
  const folders = NOT_SEARCHED.test(basename(top)) ? [] : [top];
  for (let index = 0; index < Math.min(folders.length, MOST_FOLDERS); index++) {
    for (const entry of entriesIn(folders[index]!)) {
      const path = join(folders[index]!, entry.name);
      if (entry.isDirectory() && !NOT_SEARCHED.test(entry.name)) folders.push(path);
      else if (isEnvFileName(path)) found.push(path);
    }
  }
  return found;
}

/** Those of any name that shell text gives to a program, or that the scripts of the packages around `cwd` do. */
export function envFilesNamedBy(shellText: string, root: string, cwd: string): string[] {
  const namedIn = (text: string, folder: string): string[] =>
    Array.from(` ${text}`.matchAll(NAMING), (match) => resolve(folder, match[1] ?? match[2] ?? match[3]!));
  const folders = ancestors(cwd).filter((folder) => pathWithin(root, folder) !== undefined);
  const ofScripts = folders.flatMap((folder) =>
    namedIn(readEnvFile(join(folder, 'package.json')).replaceAll('\\"', "'"), folder),
  );
  return [...namedIn(shellText, cwd), ...ofScripts].filter((path) => looksLikeEnvFile(readEnvFile(path)));
}

/** Of the files that a run was seen to read. */
export const envFilesAmong = (paths: string[]): string[] =>
  paths.filter(
    (path) =>
      isEnvFileName(path) || (!isCode(path) && !OTHER_KIND.test(path) && looksLikeEnvFile(readEnvFile(path, LARGEST_UNNAMED))),
  );

const listOf = (root: string): string => join(stateDirOf(root), 'env-files.log');

/** Those at the root, and those that earlier runs found. It starts no process. */
export const knownEnvFiles = (root: string): string[] => [
  ...envFilesIn(root),
  ...readEnvFile(listOf(root))
    .split('\0')
    .flatMap((path) => (path ? resolve(root, path) : [])),
];

/** Only the paths are kept. */
export function noteEnvFiles(root: string, paths: string[]): void {
  const known = new Set(knownEnvFiles(root));
  const added = [...new Set(paths)].filter((path) => !known.has(path) && readEnvFile(path) !== '');
  try {
    if (added.length > 0 && hasState(root))
      appendFileSync(listOf(root), added.map((path) => `${pathWithin(root, path) ?? path}\0`).join(''));
  } catch {
    // The next run finds them again.
  }
}
