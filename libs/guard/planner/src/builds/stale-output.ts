// A project's build output that no command can make again. It puts a pass in doubt only if that pass really read it.
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ignoredIn } from '@oguard/git';
import type { Analysis } from '@oguard/impact';
import type { Obstacle, Project, Result } from '@oguard/model';
import { noteRead } from '@oguard/os';
import { isBuildFolder, isInside, parseInput } from '@oguard/util';

export function staleOutputIn({ inputs }: Result, unbuilt: Project[], root: string, analysis: Analysis): Obstacle | undefined {
  const names = Object.keys(inputs?.stamps ?? {}).map(parseInput);
  const read = names.filter(({ kind }) => kind === 'load' || kind === 'read').map(({ path }) => path);
  const sawAll = inputs !== undefined && !names.some(({ kind }) => kind === 'ignored');
  const writtenAt = (path: string): number | undefined =>
    statSync(noteRead(join(root, path)), { throwIfNoEntry: false })?.mtimeMs;

  const stale = unbuilt.find((project) => {
    const sources = analysis.graph.withDependencies([project.name]);
    const changes = analysis.changes.filter(
      ({ project: name, role }) => sources.has(name) && role !== 'test' && role !== 'prose',
    );
    if (changes.length === 0) return false;
    const entries = project.manifest?.entries ?? [];
    const outputs = ignoredIn(root, project.root)
      .map((path) => path.replace(/\/$/, ''))
      .filter((path) => !path.includes('node_modules'))
      .filter((path) => isBuildFolder(posix.relative(project.root, path)) || entries.some((entry) => isInside(entry, path)));
    const used = read.filter((path) => outputs.some((output) => isInside(path, output)));
    const lastEdit = Math.max(...changes.map(({ path }) => writtenAt(path) ?? Infinity));
    return (used.length > 0 || sawAll ? used : outputs).some((path) => (writtenAt(path) ?? Infinity) < lastEdit);
  });
  return (
    stale && {
      reason: `The build output of ${stale.name} is older than the change, and ${stale.name} has no build to run`,
      nextAction: `Build it and check again. Or give ${stale.name} a \`build\` script, or point its exports at its source.`,
      file: posix.join(stale.root, 'package.json'),
    }
  );
}
