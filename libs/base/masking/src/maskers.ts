// The masker for a command's run, and the one for all that is shown about a worktree.
import { join, resolve } from 'node:path';
import type { Observed } from '@oguard/model';
import { pathWithin, rootsHidden } from '@oguard/os';
import { parseInput, unique } from '@oguard/util';
import {
  envFilesAmong,
  envFilesIn,
  envFilesNamedBy,
  knownEnvFiles,
  noteEnvFiles,
  readEnvFile,
  searchEnvFiles,
} from './env-files.ts';
import { readingsIn, withExpansions } from './env-syntax.ts';
import { Masker } from './masker.ts';
import { privateValuesOf, secretsAmong, type PrivateValue } from './private-values.ts';
import { maskCredentials } from './shapes.ts';

interface MaskedRun {
  /** The tree that it ran in, which may be a copy, and the worktree. */
  dir: string;
  home: string;
  /** From `dir`, as are the `envFiles` that it was given. */
  cwd: string;
  envFiles: string[];
  line: string;
  env: NodeJS.ProcessEnv;
  observed?: Pick<Observed, 'stamps'> | undefined;
}

interface RunOptions {
  /** Both are as for a `Masker`. */
  tags?: boolean;
  isAboutCode?: boolean;
  /** Without a search of the worktree, what earlier searches found is used. */
  searches?: boolean;
}

function valuesIn(paths: string[], env: NodeJS.ProcessEnv): PrivateValue[] {
  const files = unique(unique(paths).map((path) => readEnvFile(path))).map(readingsIn);
  // One file's value may name a variable of another.
  const others = { ...Object.fromEntries(files.flat()), ...env };
  return privateValuesOf(files.flatMap((variables) => withExpansions(variables, others)));
}

/** Make it once the run has ended, since a script may have written an env file. Both sides of a comparison hide the same values. */
export function maskerOfRun(
  { dir, home, cwd, envFiles, line, env, observed }: MaskedRun,
  { searches = true, ...options }: RunOptions = {},
): Masker {
  const read = Object.keys(observed?.stamps ?? {})
    .map(parseInput)
    .flatMap(({ kind, path }) => (kind === 'read' || kind === 'load' ? resolve(dir, path) : []));
  const shellText = [line, env.NODE_OPTIONS, env.DOTENV_CONFIG_PATH && `--env-file "${env.DOTENV_CONFIG_PATH}"`].join(' ');
  const used = [
    ...envFiles.map((path) => join(dir, path)),
    ...envFilesIn(join(dir, cwd)),
    ...envFilesNamedBy(shellText, dir, join(dir, cwd)),
    ...envFilesAmong(read),
  ];
  const inTree = (path: string, from: string, to: string): string => resolve(to, pathWithin(from, path) ?? path);
  const found = [...(searches ? searchEnvFiles(home) : []), ...used.map((path) => inTree(path, dir, home))];
  noteEnvFiles(home, found);

  const atHome = [...found, ...knownEnvFiles(home)];
  const values = [
    ...valuesIn([...atHome, ...atHome.map((path) => inTree(path, home, dir))], env),
    ...privateValuesOf(secretsAmong(env)),
  ];
  // The roots are taken out of a command's words first, also where a value holds one.
  const hide = rootsHidden([dir, home]);
  const rootless = values.flatMap(({ text, kind }) =>
    text.includes(dir) || text.includes(home) ? { text: hide(text), kind } : [],
  );
  return new Masker([...values, ...rootless], { folders: unique([dir, join(dir, cwd), home, join(home, cwd)]), ...options });
}

/** It starts no process. `secrets` are hidden too, and `envFiles` and `envTexts` count beside the env files that are known. */
export function maskerOf(
  root: string,
  { secrets = [], envFiles = [], envTexts = [] }: { secrets?: string[]; envFiles?: string[]; envTexts?: string[] } = {},
): Masker {
  const values = valuesIn([...knownEnvFiles(root), ...envFiles.map((path) => resolve(root, path))], process.env);
  values.push(...privateValuesOf([...secretsAmong(process.env), ...envTexts.flatMap(readingsIn)]));
  return new Masker([...values, ...secrets.map((text): PrivateValue => ({ text, kind: 'distinctive' }))], {
    folders: [root],
    isAboutCode: true,
  });
}

/** For code, and for text that an agent or a person wrote. Nothing is read until it is first used. */
export function maskingIn(root: string): (text: string) => string {
  let masker: Masker | undefined;
  return (text) => maskCredentials((masker ??= maskerOf(root)).text(text));
}

/** For the words of a program that failed as it read a repository's configuration, which may load an env file. */
export const maskComplaint = (output: string, dir: string, cwd = '.'): string =>
  maskerOfRun({ dir, home: dir, cwd, envFiles: [], line: '', env: process.env }, { isAboutCode: true }).text(output);
