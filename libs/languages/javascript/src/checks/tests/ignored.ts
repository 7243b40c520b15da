// A runner also finds tests in files that git ignores: generated ones, a build's, or those of installed packages.
import { dirname, join } from 'node:path';
import { worktreeAround } from '@oguard/git';
import type { CheckContext, Proposal, Suite } from '@oguard/model';
import { counted, isBuildFolder, isInside, listed, shellJoin, unique } from '@oguard/util';
import { providerOf } from '../providers.ts';
import { runnerOf } from '../../tools/table.ts';

/** In final mode, one run of each suite's ignored tests that the change can bear on. It is judged by its exit status. */
export function proposeIgnoredTests(context: CheckContext, suites: Suite[], root: string): Proposal[] {
  // A suite with no other tests runs whole already.
  const mixed = context.mode === 'final' ? suites.filter(({ tests }) => tests.length > 0) : [];
  return mixed.flatMap((suite): Proposal[] => {
    const { command } = suite;
    const files = reachedIn(suite, context, root);
    const words = files.length > 0 && providerOf(command).plainWords(command, files);
    if (!words) return [];
    const id = `${command.id}:ignored`;
    // The baseline's config may not find them.
    const line = shellJoin([...words, ...(runnerOf(command)?.passWithNoTests ?? [])]);
    const footprint = context.radius.footprintOfProject(command.project);
    return [
      {
        id,
        command: { ...command, id, tool: 'other', line, expanded: undefined, nx: undefined, serial: true },
        files: [],
        reason: `its runner also finds ${counted(files.length, 'test file')} that git ignores: ${listed(files)}`,
        distance: 1,
        covers: [],
        footprint: { ...footprint, files: unique([...footprint.files, ...suite.configFiles]), opaque: true },
      },
    ];
  });
}

function reachedIn(suite: Suite, { model, radius }: CheckContext, root: string): string[] {
  const { command, configFiles, ignoredTests = [] } = suite;
  // Another checkout inside this one is someone else's work.
  const own = ignoredTests.filter((path) => worktreeAround(dirname(join(root, path))) === root);
  const settings = new Set([...configFiles, join(command.cwd, 'package.json')]);
  if (radius.changes.some(({ path }) => settings.has(path))) return own;
  const isAffected = model.projects.some((project) => radius.affected.has(project.name) && isInside(project.root, command.cwd));
  // Installed packages, and a build that the command does not make again, hold none of the changed code.
  const isOld = (path: string): boolean => path.includes('node_modules/') || (isBuildFolder(path) && command.needs.length === 0);
  return isAffected ? own.filter((path) => !isOld(path)) : [];
}
