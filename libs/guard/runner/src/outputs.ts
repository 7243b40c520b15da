import { isAbsolute, join, posix } from 'node:path';
import { git, ignoredIn } from '@oguard/git';
import type { Command, RunEvidence, Stamps } from '@oguard/model';
import { namesIn, statsOf } from '@oguard/os';
import { digest, isBuildFolder, isInside, parseInput } from '@oguard/util';

const NOT_OUTPUT = /(^|\/)(node_modules|coverage|\.oguard|\.nx|\.turbo|\.cache|\.env[^/]*)(\/|$)|\.log$/;

function outputsOf(root: string, build: Command): string[] {
  const ignored = ignoredIn(root, build.cwd).filter((path) => !NOT_OUTPUT.test(path));
  const likely = ignored.filter((path) => isBuildFolder(posix.relative(build.cwd, path)));
  return [...build.outputs, ...(likely.length > 0 ? likely : ignored)];
}

/** Changes when anything that a build wrote is edited, replaced or removed. Undefined when no output can be found. */
export function stampOutputs(root: string, build: Command): string | undefined {
  const stamps = outputsOf(root, build).flatMap((path) => stampsUnder(root, path));
  return stamps.length > 0 ? digest(stamps) : undefined;
}

function stampsUnder(root: string, path: string): string[] {
  const stats = statsOf(join(root, path));
  if (!stats || NOT_OUTPUT.test(path)) return [];
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.ctimeMs}`];
  return namesIn(join(root, path)).flatMap((name) => stampsUnder(root, posix.join(path, name)));
}

/** Changes when a file that git does not ignore is written, added or removed. `dir` is a copy with a repository of its own. */
export function stampSources(dir: string): string {
  const paths = git(dir, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  return digest(
    paths
      .filter((path) => path !== '' && !/(^|\/)(node_modules|\.oguard|\.nx)\//.test(path))
      .map((path) => [path, statsOf(join(dir, path))?.mtimeMs]),
  );
}

/** What a run was seen to use, without the files of this machine, which other programs change at will. */
export const inputsInRepository = ({ observed }: RunEvidence): Stamps =>
  Object.fromEntries(Object.entries(observed?.stamps ?? {}).filter(([input]) => !isAbsolute(parseInput(input).path)));

/** The same for a build. One of its steps may read what another wrote, and `stampOutputs` answers for that. */
export function inputsOfBuild(root: string, build: Command, evidence: RunEvidence): Stamps {
  const outputs = outputsOf(root, build).map((path) => path.replace(/\/$/, ''));
  const isOutput = (path: string): boolean => !NOT_OUTPUT.test(path) && outputs.some((output) => isInside(path, output));
  return Object.fromEntries(Object.entries(inputsInRepository(evidence)).filter(([input]) => !isOutput(parseInput(input).path)));
}
