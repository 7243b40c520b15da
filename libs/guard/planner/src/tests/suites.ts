import { describeSuites } from '@oguard/javascript';
import type { Command, Skipped, Suite } from '@oguard/model';
import { workDirOf } from '@oguard/os';
import type { PlanInput } from '../input.ts';

/** Asks the runners of some test commands which files they run, and how. */
export function suitesOf(
  { repository, change, workspace, analysis }: Pick<PlanInput, 'repository' | 'change' | 'workspace' | 'analysis'>,
  commands: Command[],
): Promise<{ suites: Suite[]; skipped: Skipped[] }> {
  const { model, graph } = analysis;
  const installed = ({ project }: Command): string => workspace.installed(graph.projects.get(project)!);
  const place = { dir: change.dir, tree: change.subject, memos: repository.store.memos, workDir: workDirOf(repository.root) };
  return describeSuites({ ...place, model, installed, shape: graph.modules.layout }, commands);
}
