// Plays scripted tasks through the hooks, beside a stop hook that only runs the tests. docs/contributing/benchmarks.md has the method.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI } from '../tools/scratch.mjs';
import { forget } from './guard.mjs';
import { Agent } from './loop/agent.mjs';
import { CARELESS } from './loop/careless.mjs';
import { HONEST } from './loop/honest.mjs';
import { plainHolds } from './loop/plain.mjs';
import { describe, report, score } from './loop/report.mjs';
import { options } from './options.mjs';
import { digest, recall, remember } from './truth/cache.mjs';
import { alone, identify, install, projectNamed, restore } from './truth/checkout.mjs';
import { proveStart } from './truth/commands.mjs';
import { goOffline } from './truth/offline.mjs';
import { guardAt } from './truth/verdicts.mjs';

const flags = options({
  only: ['', 'Only these tasks, projects or sides, such as text-id,react,careless'],
  show: [false, 'Print all that is said in each task'],
  again: [false, 'Play the tasks again, though this build has played them'],
  'any-build': [false, 'Keep what another build has played, and play only the rest'],
  node: [process.env.BENCH_NODE ?? '', 'A Node 24 program for the projects that need one, also BENCH_NODE'],
});

function chooseTasks() {
  const all = Object.entries({ honest: HONEST, careless: CARELESS }).flatMap(([side, tasks]) =>
    Object.entries(tasks).map(([id, task]) => ({ id, side, ...task })),
  );
  const namesOf = ({ id, project, side }) => [id, project, side];
  const only = flags.only ? flags.only.split(',') : [];
  for (const name of only) if (!all.flatMap(namesOf).includes(name)) throw new Error(`--only names no task: ${name}`);
  return all.filter((task) => only.length === 0 || namesOf(task).some((name) => only.includes(name)));
}

/** The work starts with no guard state, in a project whose own commands have run before. */
const inCleanProject = (project, work) =>
  alone(project, async () => {
    const home = mkdtempSync(join(tmpdir(), 'loop-home-'));
    try {
      await proveStart(project);
      await forget(project.dir);
      restore(project, 'built');
      return await work(home);
    } finally {
      await forget(project.dir);
      restore(project, 'installed');
      rmSync(home, { recursive: true, force: true });
    }
  });

async function measure(task, project, build) {
  const key = digest(identify(project).versions, task.turns);
  const keep = async (shelf, work) => remember(shelf, key, await inCleanProject(project, work));
  const plain = recall('loop-plain', key) ?? (await keep('loop-plain', () => plainHolds(project, task.turns)));
  const old = flags.again ? undefined : recall('loop', key);
  const play = async (home) => ({ build, transcript: await new Agent(project, home).play(task.turns) });
  const { transcript } = old && (old.build === build || flags['any-build']) ? old : await keep('loop', play);
  console.error(flags.show ? `${task.id}\n${describe(transcript)}\n` : task.id);
  return { ...task, ...score(task, transcript, plain) };
}

const tasks = chooseTasks();
const projects = Object.fromEntries(tasks.map(({ project }) => [project, projectNamed(project, flags.node)]));
for (const project of Object.values(projects)) install(project);
goOffline();

const { build } = guardAt(CLI);
const results = { honest: [], careless: [] };
for (const task of tasks) results[task.side].push(await measure(task, projects[task.project], build));
if (report(results)) process.exitCode = 1;
