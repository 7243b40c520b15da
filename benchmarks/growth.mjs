// Whether ten times the input costs more than ten times the time or the memory.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, commitAll, git } from '../tools/scratch.mjs';
import { INPUTS } from './growth/inputs.mjs';
import { env, home, processesSince } from './measuring.mjs';
import { options } from './options.mjs';
import { atMost, megabytes, printTable, seconds, times } from './table.mjs';

/** Below these, a difference between two runs is noise. */
const NOISE = { seconds: 0.15, megabytes: 25 };

const flags = options({
  input: [Object.keys(INPUTS), 'what to grow'],
  runs: [2, 'runs at each size, of which the cheapest counts'],
});
const dir = join(home, 'growth');

function write(files = {}) {
  for (const [path, content] of Object.entries(files)) {
    const full = join(dir, path);
    mkdirSync(dirname(full), { recursive: true });
    if (content === null) rmSync(full);
    else writeFileSync(full, typeof content === 'string' ? content : JSON.stringify(content, null, 1), { mode: 0o755 });
  }
}

/** One run on a repository with no state: the CPU time of the guard's own processes, and the largest of them. */
async function measure(name, size) {
  const { before, after, args = ['check'], stdin, shows } = INPUTS[name].at(size);
  rmSync(dir, { recursive: true, force: true });
  write({
    '.gitignore': 'node_modules\nhome\n',
    'package.json': { name: 'grown', type: 'module' },
    'src/old.js': 'export {};\n',
    ...before,
  });
  git(dir, 'init', '--quiet');
  commitAll(dir);
  write(after);
  const processes = processesSince();
  const { stdout } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: dir,
    env: { ...env, HOME: join(dir, 'home'), CLAUDE_CONFIG_DIR: join(dir, 'home'), CODEX_HOME: join(dir, 'home') },
    input: stdin,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  // A run that gave up early would look cheap.
  if (!stdout.includes(shows) || stdout.includes('"status":"error"'))
    throw new Error(`${name} at ${size} did not show ${shows}: ${stdout.slice(0, 600)}`);
  const hasWorker = existsSync(join(dir, '.oguard/state/worker.log'));
  while (hasWorker && !processes().some(({ script }) => script === 'worker.cjs')) await sleep(200);
  const own = processes().filter(({ script }) => script !== '' && existsSync(join(dirname(CLI), script)));
  return { seconds: own.reduce((sum, each) => sum + each.seconds, 0), megabytes: Math.max(...own.map((each) => each.megabytes)) };
}

async function cheapest(name, size) {
  const runs = [];
  while (runs.length < flags.runs) runs.push(await measure(name, size));
  return Object.fromEntries(Object.keys(NOISE).map((cost) => [cost, Math.min(...runs.map((run) => run[cost]))]));
}

const rows = [];
for (const name of flags.input) {
  const { size, unit } = INPUTS[name];
  const [least, once, tenfold] = [await cheapest(name, 2), await cheapest(name, size), await cheapest(name, size * 10)];
  const growth = (cost) => (tenfold[cost] - least[cost]) / Math.max(once[cost] - least[cost], NOISE[cost]);
  console.error(name, ...[least, once, tenfold].map((run) => `${seconds(run.seconds)} ${megabytes(run.megabytes)},`));
  const label = `${name}: ${(size * 10).toLocaleString('en')} ${unit} in ${seconds(tenfold.seconds)} and ${megabytes(tenfold.megabytes)}`;
  rows.push([label, times, (column) => column({ time: growth('seconds'), memory: growth('megabytes') }), atMost(12)]);
}
printTable(
  { time: ({ time }) => time, memory: ({ memory }) => memory, worse: ({ time, memory }) => Math.max(time, memory) },
  rows,
);
rmSync(dir, { recursive: true, force: true });
