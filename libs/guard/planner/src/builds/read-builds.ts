// Nx targets often wait for the builds of all their dependencies, though they read those projects' sources.
import type { Analysis } from '@oguard/impact';
import { frameworkOf, importSettingsOf, toolOf } from '@oguard/javascript';
import type { Command, Footprint, Proposal } from '@oguard/model';

/** Any other target may do more than make a package's files, such as seed a database. */
const COMPILES = /^(build|compile|bundle|typecheck)\b/;

export type Reading = Pick<Analysis, 'model' | 'graph' | 'footprintOfFiles' | 'outputsUnder' | 'read'>;

/** The declared needs and the imported outputs that fast mode has to build for a check. Undefined where it may read anything. */
export function readByCheck(
  { command, footprint, files }: Proposal,
  analysis: Reading,
): { needs: string[]; outputs: Footprint['outputs'] } | undefined {
  const { kind, project, needs } = command;
  const isForFramework = frameworkOf(command) !== undefined || command.launcher.includes('vue-tsc');
  const isPlain = toolOf(command) !== undefined && !isForFramework && footprint.ignored.length === 0;
  if (!isPlain || needs.length + footprint.outputs.length === 0) return undefined;
  if (kind === 'test' ? footprint.opaque || footprint.opensUnseen || files.length === 0 : kind === 'lint' && files.length === 0)
    return undefined;

  const outputs = kind === 'typecheck' ? readByCompiler(command, footprint, analysis) : footprint.outputs;
  if (!outputs) return undefined;
  // A linter's rules may follow imports, and then need what its target declares.
  const followed = kind === 'lint' ? analysis.footprintOfFiles(project, files).outputs : outputs;
  const imported = new Set([project]);
  for (const name of imported) for (const next of analysis.graph.imported.get(name) ?? []) imported.add(next);
  // A dependency that no import explains is there for a reason that the guard cannot see.
  const isUnread = (build: Command | undefined): boolean =>
    build?.nx !== undefined &&
    COMPILES.test(build.nx.name) &&
    build.project !== project &&
    imported.has(build.project) &&
    !followed.some((output) => output.project === build.project);
  return { needs: needs.filter((id) => !isUnread(analysis.model.builds[id])), outputs };
}

function readByCompiler(command: Command, { outputs }: Footprint, analysis: Reading): Footprint['outputs'] | undefined {
  const read = (path: string): string | undefined => (analysis.graph.tree.files.has(path) ? analysis.read([path])[0] : undefined);
  const { conditions, readsReferences } = importSettingsOf(command, read);
  if (readsReferences) return undefined;
  if (conditions.length === 0) return outputs;
  const reached = analysis.outputsUnder(command.project, conditions);
  return outputs.filter(({ project }) => reached.has(project));
}
