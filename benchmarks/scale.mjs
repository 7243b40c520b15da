// Generated Nx workspaces of two sizes, beside `nx show projects --affected` and dependency-cruiser. See --help.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, ROOT } from '../tools/scratch.mjs';
import { remember } from './faults/shelves.mjs';
import { forget, idle, oguard, PATIENT, rechecks } from './guard.mjs';
import { home } from './measuring.mjs';
import { nx, withDaemon } from './nx.mjs';
import { options } from './options.mjs';
import { node, succeeded } from './processes.mjs';
import { MODULES, moduleText, pathOf, workspace } from './scale/workspace.mjs';
import { atMost, medianOf, megabytes, printTable, seconds, times, under } from './table.mjs';

const flags = options({
  prepare: [false, 'Only generate the workspaces'],
  files: [['3000', '30000'], 'The sizes'],
  section: [
    ['scan', 'edits', 'recheck', 'one'],
    "The sections; scan is dependency-cruiser's, one has all files in one project, and the guard's first inspection always runs",
  ],
  rounds: [7, 'Edits of each kind'],
});
const wants = (section) => flags.section.includes(section);
/** The eighth of its domain, so two more projects import it. */
const PROJECT = 17;
const AT_ONCE = ['check', '--budget', '0'];
const RECHECKS = 21;
assert.ok(flags.rounds < MODULES, `There are only ${MODULES} files to edit`);

let edits = 0;
/** Gives a function that makes one change, never made before, inside a function's body. */
function newEdit(module) {
  const text = moduleText(PROJECT, module).replace('line.quantity < 0', `line.quantity + ${++edits} < ${edits}`);
  return (dir) => writeFileSync(join(dir, pathOf(PROJECT, module)), text);
}
const undo = (dir, module) => writeFileSync(join(dir, pathOf(PROJECT, module)), moduleText(PROJECT, module));

/** With the edit undone, a check cancels the tests that the last one left running. */
async function callOff(dir, module) {
  undo(dir, module);
  await oguard(dir, AT_ONCE);
  await idle(dir);
}

async function firstVerdict(dir, module, change, runOptions) {
  change(dir);
  const result = await oguard(dir, AT_ONCE, runOptions);
  assert.ok(result.answer.pending.length > 0, `The edit selected nothing: ${JSON.stringify(result.answer)}`);
  await callOff(dir, module);
  return result;
}

async function besideNx(dir, twin, module) {
  const change = newEdit(module);
  const first = await firstVerdict(dir, module, change);
  change(twin);
  const theirs = succeeded(await nx(twin, ['show', 'projects', '--affected', '--base=HEAD', '--json']));
  assert.deepEqual(first.answer.impact.modules.toSorted(), JSON.parse(theirs.stdout).toSorted());
  undo(twin, module);
  // The daemon takes in the undoing now, and not during the next timing.
  await nx(twin, ['show', 'projects']);
  return { ours: first.seconds, nx: theirs.seconds };
}

/** In a run of its own, since the script that reads the peak is preloaded. */
async function memoryOfCli(dir) {
  const log = join(home, 'memory.jsonl');
  rmSync(log, { force: true });
  newEdit(0)(dir);
  await node(dir, ['--require', join(import.meta.dirname, 'spy.cjs'), CLI, ...AT_ONCE], { env: { BENCH_LOG: log } });
  await callOff(dir, 0);
  const lines = readFileSync(log, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line)).find(({ script }) => script === 'cli.cjs').megabytes;
}

async function afterEdits(dir, files) {
  // Nx gets a twin, since its daemon wakes at every edit and would work during the guard's timings.
  const twin = workspace(`${dir}-nx`, files);
  const results = { sameFile: [], newFile: [] };
  await withDaemon(twin, async () => {
    await besideNx(dir, twin, 0);
    for (let round = 1; round <= flags.rounds; round++)
      for (const [kind, module] of Object.entries({ sameFile: 0, newFile: round })) {
        const result = await besideNx(dir, twin, module);
        results[kind].push(result);
        console.log(`${files} files, edit ${round} of module ${module}: ${seconds(result.ours)}; Nx ${seconds(result.nx)}`);
      }
  });
  return { ...results, memory: await memoryOfCli(dir) };
}

async function inOneProject(files) {
  await forget(join(home, `scale-${files}-one`));
  const dir = workspace(join(home, `scale-${files}-one`), files, { isOneProject: true });
  const results = [];
  try {
    // The first round fills the state, and is not counted.
    for (let round = 0; round <= flags.rounds; round++) results.push((await firstVerdict(dir, 0, newEdit(0))).seconds);
  } finally {
    await forget(dir);
  }
  return results.slice(1).map((time) => ({ ours: time }));
}

async function fullScan(dir, files) {
  const program = join(ROOT, 'node_modules/dependency-cruiser/bin/dependency-cruise.mjs');
  const args = ['packages', '--config', join(import.meta.dirname, 'scale/full-scan.cjs'), '--output-type', 'err'];
  const scan = succeeded(await node(dir, ['--max-old-space-size=8192', program, ...args], { memory: true, limit: 1800 }));
  // Where it finds no TypeScript it cruises nothing, and succeeds. Only the manifests and tsconfigs are not modules.
  assert.ok(Number(/(\d+) modules/.exec(scan.stdout)?.[1]) >= files * 0.9, `The scan left out files: ${scan.stdout}`);
  return scan;
}

async function measure(files) {
  await forget(join(home, `scale-${files}`));
  const dir = workspace(join(home, `scale-${files}`), files);
  const results = { sameFile: [], newFile: [], recheck: [], oneProject: [] };
  try {
    results.first = await firstVerdict(dir, 0, newEdit(0), { memory: true });
    console.log(`${files} files, first inspection: ${seconds(results.first.seconds)}`);
    if (wants('scan')) {
      results.scan = await fullScan(dir, files);
      console.log(`${files} files, dependency-cruiser: ${seconds(results.scan.seconds)}`);
    }
    if (wants('edits')) Object.assign(results, await afterEdits(dir, files));
    if (wants('recheck')) {
      newEdit(0)(dir);
      await oguard(dir, ['check', ...PATIENT]);
      await idle(dir);
      results.recheck = await rechecks(dir, RECHECKS);
    }
  } finally {
    await forget(dir);
  }
  if (wants('one')) results.oneProject = await inOneProject(files);
  return results;
}

const ours = (list) => medianOf(list, (each) => each.ours);

function rows([smallest]) {
  const overSmallest = (kind) => [
    '  over a tenth of the files',
    times,
    (all) => (all === smallest ? NaN : ours(all[kind]) / ours(smallest[kind])),
    atMost(1.5),
  ];
  const afterEdit = (title, kind) => [
    [title, seconds, (all) => ours(all[kind])],
    ['  nx show projects --affected', seconds, (all) => medianOf(all[kind], (each) => each.nx)],
    ['  over Nx', times, (all) => medianOf(all[kind], (each) => each.ours / each.nx), atMost(1)],
    overSmallest(kind),
  ];
  return [
    ...afterEdit('First verdict, a new edit of the same file', 'sameFile'),
    ...afterEdit('First verdict, the first edit of another file', 'newFile'),
    ['First verdict, with all files in one project', seconds, ({ oneProject }) => ours(oneProject)],
    overSmallest('oneProject'),
    ["The CLI's peak memory after an edit", megabytes, ({ memory }) => memory, under(200)],
    ['Re-check with nothing changed', seconds, ({ recheck }) => ours(recheck)],
    ['  node -e 0 plus git status', seconds, ({ recheck }) => medianOf(recheck, ({ floor }) => floor)],
    ['  over that sum', times, ({ recheck }) => medianOf(recheck, (each) => each.ours / each.floor), atMost(3)],
    ['First inspection', seconds, ({ first }) => first.seconds],
    ["  dependency-cruiser's full scan", seconds, ({ scan }) => scan?.seconds],
    ['  over dependency-cruiser', times, ({ first, scan }) => first.seconds / scan?.seconds, atMost(1 / 3)],
    ['  peak memory, all processes together', megabytes, ({ first }) => first.megabytes, under(1024)],
    ["  dependency-cruiser's", megabytes, ({ scan }) => scan?.megabytes],
  ];
}

const sizes = flags.files.map(Number).toSorted((a, b) => a - b);
if (flags.prepare) {
  for (const files of sizes) for (const end of ['', '-nx']) console.log(workspace(join(home, `scale-${files}${end}`), files));
} else {
  const results = {};
  for (const files of sizes) results[`${files} files`] = await measure(files);
  printTable(results, rows(Object.values(results)));
  const [small, large] = Object.values(results);
  const growth = (kind) => ours(large[kind]) / ours(small[kind]);
  if (large && wants('edits') && wants('one'))
    remember('rows', 'scale', Math.max(...['sameFile', 'newFile', 'oneProject'].map(growth)));
}
