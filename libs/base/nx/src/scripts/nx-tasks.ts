// The process that `TaskHost` forks. It keeps Nx loaded, and runs one task for each message.
import { join } from 'node:path';
import type { TaskReply, TaskRequest } from '../protocol.ts';
import { describe, loadNx } from '../load.ts';

const nx = loadNx(process.argv[2]!);
const ready = nx('project-graph/project-graph').createProjectGraphAsync({ exitOnError: false });
// Nx's own script would load Nx again in each task's process, which costs about 0.2 s a task, so Nx forks ours.
// With the native runner off, Nx expects the child to store its own output, which only Nx's script does.
if (process.env.NX_NATIVE_COMMAND_RUNNER !== 'false')
  nx('tasks-runner/utils').getCliPath = () => join(import.meta.dirname, 'nx-run-executor.cjs');
const { runDiscreteTasks } = nx('tasks-runner/init-tasks-runner');

async function run({ key, cache }: TaskRequest): Promise<TaskReply> {
  const graph = await ready;
  const planned = nx('tasks-runner/create-task-graph').createTaskGraph(graph, {}, ['checks'], ['run'], undefined, {
    key,
    __overrides_unparsed__: [],
  });
  // Nx tracks tasks by id, and several of this one target run at once.
  const id = `checks:run:${key}`;
  const task = { ...Object.values(planned.tasks)[0]!, id, cache };
  const tasks = { roots: [id], tasks: { [id]: task }, dependencies: { [id]: [] }, continuousDependencies: { [id]: [] } };
  const [result] = (await Promise.all(await runDiscreteTasks([task], graph, tasks, {}, {}))).flat();
  return { key, hash: result!.task.hash ?? '', hit: result!.status.includes('cache'), output: result!.terminalOutput ?? '' };
}

process.on('message', (request: TaskRequest) => {
  void run(request)
    .catch((error: unknown): TaskReply => ({ key: request.key, error: describe(error) }))
    .then((reply) => process.send?.(reply));
});
// A task that is still running stops by itself, once its spec or its owner is gone.
process.on('disconnect', () => process.exit(0));
// A failure to start is reported with the first task.
ready.catch(() => {});
