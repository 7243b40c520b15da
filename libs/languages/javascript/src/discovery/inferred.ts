import { join, posix } from 'node:path';
import { blankCommand } from '@oguard/common';
import type { Command, Tree } from '@oguard/model';
import { findInstalled, readText } from '@oguard/os';
import { isBuildFolder, isInside, isNamedAsTest, parseJsonc, shellJoin } from '@oguard/util';

interface Tsconfig {
  files?: string[];
  include?: string[];
  references?: { path: string }[];
}

/** A type check for a project that has a tsconfig.json and a compiler, but no script for them. */
export function inferTypecheck(dir: string, tree: Tree, project: { name: string; root: string }): Command[] {
  const read = (path: string): Tsconfig | undefined =>
    tree.files.has(path) ? (parseJsonc(path, readText(join(dir, path)) ?? '') as Tsconfig | undefined) : undefined;
  const main = posix.join(project.root, 'tsconfig.json');
  const config = read(main);
  if (!config || !findInstalled(join(dir, project.root), '.bin/tsc')) return [];
  // A config that only lists others checks nothing by itself.
  const listsOnly = config.files?.length === 0 && !config.include?.length;
  const parts = (config.references ?? [])
    .map(({ path }) => posix.join(project.root, path))
    .filter((path) => posix.dirname(path) === project.root && read(path));
  return (
    (listsOnly ? parts : [main])
      // Referenced projects must be built first, which only the repository's own script may do.
      .filter((path) => !read(path)?.references?.length)
      .map((path, index) => {
        const args = ['--noEmit', '-p', posix.basename(path)];
        const command = blankCommand(
          `typecheck:${project.name}${index > 0 ? `#${index + 1}` : ''}`,
          'typecheck',
          project,
          shellJoin(['tsc', ...args]),
          posix.basename(path),
        );
        return { ...command, tool: 'tsc', launcher: ['tsc'], args, inferred: true };
      })
  );
}

/** Bun needs no script to run tests, so its repositories often have none. */
export const mayHaveBunTests = (paths: string[]): boolean =>
  (paths.includes('bun.lock') || paths.includes('bun.lockb') || paths.includes('bunfig.toml')) && paths.some(isNamedAsTest);

/** `bun test` for a repository that has no test command, and whose tests are written for it. */
export function inferBunTest(dir: string, tree: Tree, root: { name: string; root: string }): Command[] {
  const paths = [...tree.files.keys()];
  const isForBun = (path: string): boolean => isNamedAsTest(path) && /['"]bun:test['"]/.test(readText(join(dir, path)) ?? '');
  if (!mayHaveBunTests(paths) || !paths.some(isForBun)) return [];
  const command = blankCommand(`test:${root.name}`, 'test', root, 'bun test', 'tests that import bun:test');
  return [{ ...command, tool: 'bun-test', launcher: ['bun', 'test'] }];
}

/** Whether a framework's checker leaves `tsc` nothing to do with an inferred config. One that is given no config takes in the whole project. */
export const isCoveredBy = (checkers: Command[], { args }: Command): boolean =>
  checkers.some((checker) => !checker.args.includes('-p') || checker.args.includes(args.at(-1)!));

/** Referenced projects can only be checked by building them, so a build that is the compiler alone serves as the check. */
export function typecheckByBuild(build: Command | undefined, tree: Tree): Command[] {
  if (build?.launcher[0] !== 'tsc' || build.line.includes('&&')) return [];
  const isCommittedOutput = (path: string): boolean =>
    /\.[cm]?js$/.test(path) &&
    isInside(path, build.cwd) &&
    (isBuildFolder(posix.relative(build.cwd, path)) || tree.files.has(path.replace(/js$/, 'ts')));
  const editsFiles = [...tree.files.keys()].some(isCommittedOutput);
  // It writes what other checks read.
  return [{ ...build, id: `typecheck:${build.project}`, kind: 'typecheck', serial: true, ...(editsFiles && { editsFiles }) }];
}
