// The process that `TaskHost` forks. It keeps Nx loaded, and runs one task for each message.
import { writeFileSync } from 'node:fs';
import { ExecutorPool } from '../executor-pool.ts';
import { describe, loadNx, type ForkTask } from '../load.ts';
import type { TaskReply, TaskRequest } from '../protocol.ts';

// The first executor starts while Nx loads.
const executors = new ExecutorPool();
const nx = loadNx(process.argv[2]!);
const ready = nx('project-graph/project-graph').createProjectGraphAsync({ exitOnError: false });

// Nx would start a new process for each task and load itself there again, which costs about 0.3 s a task.
const runExecutor: ForkTask = async ({ overrides }, { temporaryOutputPath }) => {
  const ending = await executors.run(overrides as object);
  writeFileSync(temporaryOutputPath, ending.terminalOutput);
  return new (nx('tasks-runner/running-tasks/noop-child-process').NoopChildProcess)(ending);
};
const { prototype } = nx('tasks-runner/forked-process-task-runner').ForkedProcessTaskRunner;
prototype.forkProcess = runExecutor;
prototype.forkProcessLegacy = runExecutor;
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
