import { isAbsolute, join, posix } from 'node:path';
import type { Command, RepositoryModel, Skipped, Suite } from '@oguard/model';
import { buildId, mapInParallel, pathWithin, readText } from '@oguard/os';
import { languageNamed } from '@oguard/registry';
import type { Memos } from '@oguard/store';
import {
  baseName,
  digest,
  folderOf,
  isCode,
  isGuardFile,
  isInside,
  isTestSide,
  isToolConfig,
  messageOf,
  unique,
} from '@oguard/util';
import type { Layout, Place } from './layout.ts';
import { ownRunnerOf } from './own-runner.ts';
import { runnerOf } from '../../tools/table.ts';

const SEARCHING_RUNNERS = /^(ng|karma|react-scripts|vue-cli-service|craco)$/;
const NO_LAYOUT: Layout = { tests: [], configFiles: [], setup: [], aliases: [], conditions: [], sequential: false };

export interface SuiteSetting extends Place {
  model: RepositoryModel;
  memos: Memos;
  /** A digest of the packages installed for a command. */
  installed(command: Command): string;
  /** A digest of the tree's paths. Where it is known and the same as before, only the files that configure a runner are compared. */
  shape?: string;
}

interface Memo {
  layout: Layout;
  inputs: string;
  shape: string | undefined;
  /** The files whose content counts, with their blobs. */
  blobs: [string, string][];
}

/** Asks each runner which files are its tests and what it loads for them. Only a config, a manifest or a new file makes it ask again. */
export async function describeSuites(
  setting: SuiteSetting,
  commands: Command[],
): Promise<{ suites: Suite[]; skipped: Skipped[] }> {
  const described = await mapInParallel(commands, (command) => describe(setting, command));
  const empty = commands.filter((_, index) => !described[index]);
  return {
    suites: described.filter((suite) => suite !== undefined),
    skipped: empty.map(({ id, project }) => ({ id, kind: 'test', project, files: [], reason: 'its runner finds no test files' })),
  };
}

async function describe(setting: SuiteSetting, command: Command): Promise<Suite | undefined> {
  const { tree, model } = setting;
  if (command.provided) {
    const { configFiles = [] } = command.provided.check;
    const tests = model.listed?.[command.id] ?? [];
    const setup = languageNamed(command.provided.language)?.tests.setupOf?.(tests, [...tree.files.keys()]) ?? [];
    return { ...NO_LAYOUT, command, tests, configFiles, setup, sequential: true };
  }
  const steps = command.needs.flatMap((id) => model.builds[id] ?? []).filter((build) => build.project === command.project);
  const scripts = [...steps, ...(command.tool === 'other' ? [command] : [])]
    .flatMap((step) => step.line.split(/[\s='"()]+/).map((word) => posix.join(step.cwd, word)))
    .filter((path) => tree.files.has(path));
  const project = model.projects.find(({ name }) => name === command.project)!;
  const holds = (wanted: (path: string) => boolean): boolean =>
    [...tree.files.keys()].some((path) => isInside(path, project.root) && wanted(posix.relative(project.root, path)));
  if (!runnerOf(command)) {
    // Scaffolds leave a test script in projects that never get a test.
    const scaffold = SEARCHING_RUNNERS.test(command.launcher[0] ?? '') && scripts.length === 0 && !holds(isTestSide);
    return scaffold ? undefined : { ...NO_LAYOUT, command, configFiles: scripts };
  }
  try {
    const layout = await layoutOf(setting, command);
    const tests = layout.tests.filter((path) => tree.files.has(path));
    // Tests that only exist once they are compiled leave nothing to choose from, so the command runs whole.
    const compiled = steps.length > 0 && holds((path) => isTestSide(path) || path.endsWith('.feature'));
    if (layout.tests.length === 0 && !compiled) return undefined;
    const ignoredTests = layout.tests.filter((path) => !tree.files.has(path));
    const { preloads, runsWhole } = layout;
    const suite = {
      ...layout,
      command: preloads ? { ...command, preloads } : command,
      tests: runsWhole ? [] : tests,
      ignoredTests,
      configFiles: [...layout.configFiles, ...scripts],
    };
    return suite.runsInOneProcess && !runnerOf(command)!.loadsFilesInTurn ? await withSetupTests(setting, suite) : suite;
  } catch (error) {
    const paths = [...tree.files.keys()];
    const read = (path: string): string | undefined => (tree.files.has(path) ? readText(join(setting.dir, path)) : undefined);
    const mayBeOwn = (path: string): boolean =>
      (ownRunnerOf(path, read) ?? (command.endToEnd ? '' : command.tool)) === command.tool;
    return {
      ...NO_LAYOUT,
      command,
      tests: paths
        .filter((path) => isInside(path, project.root) && isCode(path) && /\.(test|spec)\.|__tests__\//.test(path))
        .filter(mayBeOwn),
      configFiles: paths.filter(
        (path) => /^(vite|vitest|jest|playwright|bunfig)\./.test(baseName(path)) && isInside(project.root, posix.dirname(path)),
      ),
      doubt: `The configuration of ${command.id} could not be read, so its tests are guessed from their names: ${messageOf(error)}`,
    };
  }
}

async function withSetupTests(setting: SuiteSetting, suite: Suite): Promise<Suite> {
  const { command, tests, setup } = suite;
  const setupTests = (await import('./setup-tests.ts')).setupTestsAmong(tests, setting, command);
  if (setupTests.length === 0) return suite;
  return { ...suite, command: { ...command, setupTests }, setup: [...setup, { files: setupTests }] };
}

async function layoutOf(setting: SuiteSetting, command: Command): Promise<Layout> {
  const { tree, memos, dir, shape } = setting;
  const configures = (path: string): boolean =>
    isToolConfig(path) || /^(package|(vitest|jest|tsconfig).*)\.json$|^\.(mocha|nyc)rc|^bunfig\.toml$/.test(baseName(path));
  const memoOf = (layout: Layout): Memo => {
    const folder = layout.tests.every((path) => isInside(path, command.cwd)) ? command.cwd : '.';
    const loaded = new Set([...layout.configFiles, ...layout.setup.flatMap(({ files }) => files)]);
    const isAbove = (path: string): boolean => !path.includes('/', folder.length) && isInside(folder, folderOf(path));
    const near: [string, string][] = [];
    tree.files.forEach((blob, path) => {
      const counts = isInside(path, folder) ? isCode(path) || configures(path) : isAbove(path) && configures(path);
      if (counts || loaded.has(path)) near.push([path, blob]);
    });
    const blobs = near.filter(([path]) => layout.byContent || loaded.has(path) || configures(path));
    const inputs = digest(near.map(([path]) => path).join('\0'), blobs);
    return { layout, inputs, shape: layout.byContent ? undefined : shape, blobs: layout.byContent ? [] : blobs };
  };
  const stamp = digest(buildId(), command, setting.installed(command), process.version);
  const memo = memos.get('suites', command.id, stamp) as Memo | undefined;
  if (shape && memo?.shape === shape && memo.blobs.every(([path, blob]) => tree.files.get(path) === blob)) return memo.layout;
  const renewed = memo && memoOf(memo.layout);
  if (renewed && renewed.inputs === memo.inputs) {
    if (renewed.shape) memos.put('suites', command.id, stamp, renewed);
    return memo.layout;
  }

  const raw = await runnerOf(command)!.layout(setting, command);
  const local = (paths: string[]): string[] =>
    unique(paths.flatMap((path) => (isAbsolute(path) ? (pathWithin(dir, path) ?? []) : path)));
  const tracked = (paths: string[]): string[] => local(paths).filter((path) => tree.files.has(path));
  const layout: Layout = {
    ...raw,
    tests: local(raw.tests)
      .filter((path) => !isGuardFile(path))
      .toSorted(),
    configFiles: tracked(raw.configFiles),
    recorder: raw.recorder && { ...raw.recorder, setup: tracked(raw.recorder.setup ?? []) },
    setup: raw.setup.map(({ files, tests }) => ({
      files: tracked(files),
      tests: tests && raw.setup.length > 1 ? local(tests) : undefined,
    })),
    aliases: raw.aliases.map((alias) => ({
      ...alias,
      replacements: alias.replacements.map((path) => path.replace(dir, '{root}')),
    })),
  };
  memos.put('suites', command.id, stamp, memoOf(layout));
  return layout;
}
