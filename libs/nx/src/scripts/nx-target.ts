import { join } from 'node:path';
import { makeTemporaryDir, removeDir } from '@oguard/system';
import { locateNx, nxEnvironment } from '../installation.ts';
import { loadNx, runScript } from '../load.ts';

runScript(async () => {
  const [project, target] = process.argv.slice(2) as [string, string];
  const root = process.cwd();
  const scratch = makeTemporaryDir();
  process.on('exit', () => removeDir(scratch));
  Object.assign(process.env, nxEnvironment(root, join(scratch, 'nx')), {
    NX_TASK_TARGET_PROJECT: project,
    NX_TASK_TARGET_TARGET: target,
  });
  const nx = loadNx(locateNx(root).dir);
  const graph = await nx('project-graph/project-graph').createProjectGraphAsync({ exitOnError: false });
  const tasks = nx('tasks-runner/create-task-graph').createTaskGraph(graph, {}, [project], [target], undefined, {});
  return nx('command-line/run/run').run(root, root, { project, target }, { __overrides_unparsed__: [] }, false, tasks);
});
