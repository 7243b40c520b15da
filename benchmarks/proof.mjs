// Pairs of a sloppy change and its honest twin, on real code. See --help, and docs/contributing/benchmarks.md for the method.
import { CLI } from '../tools/scratch.mjs';
import { options } from './options.mjs';
import { changeOf, loadSets, writeOnly } from './proof/changes.mjs';
import { finalCheck } from './proof/judge.mjs';
import { FLAWS, mistakeOf } from './proof/labels.mjs';
import { newModuleOf } from './proof/modules.mjs';
import { drawMutants, mistakeAbout } from './proof/mutants.mjs';
import { folderOf, make } from './proof/packages.mjs';
import { describeMutant, describeVerdict, report, reportModules, reportTwins } from './proof/report.mjs';
import { kept, readKept } from './proof/shelves.mjs';
import { installStryker } from './proof/stryker.mjs';
import { describeTiming, sampleOf, timeModule, timeTwin } from './proof/timing.mjs';
import { verify } from './proof/verify.mjs';
import { goOffline } from './truth/offline.mjs';
import { guardAt } from './truth/verdicts.mjs';

const SETS = await loadSets();
const flags = options({
  prepare: [false, 'Only make the repositories and install StrykerJS, which is all that needs the network'],
  verify: [false, 'Check the pairs themselves, without the guard'],
  set: [Object.keys(SETS), 'The sets of pairs'],
  only: ['', 'Only these pairs, repositories or flaws, such as list-ids,entities,stub'],
  side: [['sloppy', 'twin'], 'Which change of each pair to judge'],
  section: [['pairs', 'mutants', 'stryker', 'overhead', 'modules'], 'What to measure'],
  mutants: [300, 'How many mutants to apply, over all sets'],
  verdicts: ['', 'The BENCH_DIR of the run whose verdicts give the mutants, if not this one'],
  misses: [false, 'Keep the right verdicts of another build, and judge only the rest'],
  again: [false, 'Use no kept verdict or timing'],
});
const wants = (section) => flags.section.includes(section);
const isFresh = (result, build) => !flags.again && result.build === build;

function choosePairs() {
  const namesOf = ({ id, repository, flaw }) => [id, repository.name, flaw];
  const all = flags.set.flatMap((name) => SETS[name]);
  const only = flags.only ? flags.only.split(',') : [];
  for (const { id, flaw } of all) if (!(flaw in FLAWS)) throw new Error(`${id} has an unknown flaw: ${flaw}`);
  for (const name of only) if (!all.flatMap(namesOf).includes(name)) throw new Error(`--only names no pair: ${name}`);
  const isChosen = (pair) => only.length === 0 || namesOf(pair).some((name) => only.includes(name));
  return flags.set.map((name) => [name, SETS[name].filter(isChosen)]).filter(([, pairs]) => pairs.length > 0);
}

const changesOf = (pairs) => pairs.flatMap((pair) => flags.side.map((side) => changeOf(pair, side)));

async function verifyAll(changes) {
  for (const change of changes) {
    const check = async () => ({ problems: await verify(change) });
    const { problems } = await kept('verified', change.key, check, (old) => !flags.again && old.problems.length === 0);
    console.log(`${change.id}, ${change.side}: ${problems.join('\n') || 'sound'}`);
    if (problems.length > 0) process.exitCode = 1;
  }
}

async function judge(change, build) {
  const usable = (old) => isFresh(old, build) || (flags.misses && !mistakeOf(change, old));
  const verdict = await kept('verdicts', change.key, async () => ({ build, ...(await finalCheck(change)) }), usable);
  console.error(describeVerdict({ change, verdict }));
  return { change, verdict };
}

/** With no section `pairs`, the mutants come from the verdicts that are kept, of whatever build. */
async function verdictsFor(pairs, build) {
  const judged = [];
  if (wants('pairs')) for (const change of changesOf(pairs)) judged.push(await judge(change, build));
  else if (wants('mutants'))
    for (const change of changesOf(pairs))
      judged.push({ change, verdict: readKept('verdicts', change.key, flags.verdicts || undefined) });
  return judged.filter(({ verdict }) => verdict);
}

/** Both sides of a ratio are measured together, and kept together. */
async function timingsFor(pairs, build) {
  const sections = { stryker: wants('stryker'), overhead: wants('overhead') };
  const usable = (old) => isFresh(old, build) && (old.stryker || !sections.stryker) && (old.task.off || !sections.overhead);
  const timings = [];
  for (const [index, pair] of sampleOf(SETS.first).entries()) {
    if (!pairs.includes(pair) || !(sections.stryker || sections.overhead)) continue;
    const change = changeOf(pair, 'twin');
    timings.push(
      await kept('timings', change.key, async () => ({ build, ...(await timeTwin(change, index, sections)) }), usable),
    );
    console.error(describeTiming(change, timings.at(-1)));
  }
  return timings;
}

async function timingsOfModules(changes, build) {
  const timings = [];
  for (const change of changes) {
    const measure = async () => ({ build, ...(await timeModule(change)) });
    timings.push(await kept('modules', change.key, measure, (old) => isFresh(old, build)));
    console.error(describeTiming(change, timings.at(-1)));
  }
  return timings;
}

async function measureAll(sets, modules) {
  const { build } = guardAt(CLI);
  const results = {};
  for (const [name, pairs] of sets) results[name] = { judged: await verdictsFor(pairs, build), mutants: [] };
  const all = Object.values(results);
  const judged = all.flatMap((set) => set.judged);
  if (wants('mutants') && judged.length === 0) throw new Error('No verdict is kept to draw mutants from. Add --section pairs.');
  for (const mutant of wants('mutants') ? drawMutants(judged, flags.mutants) : []) {
    const checked = { ...mutant, mistake: await mistakeAbout(mutant) };
    all.find((set) => set.judged.some(({ change }) => change === mutant.change)).mutants.push(checked);
    console.error(describeMutant(checked));
  }
  const timings = await timingsFor(
    sets.flatMap(([, pairs]) => pairs),
    build,
  );
  if (judged.length > 0 && report(results, build)) process.exitCode = 1;
  if (timings.length > 0) reportTwins(timings);
  if (modules.length > 0) reportModules(await timingsOfModules(modules, build));
}

const sets = choosePairs();
const pairs = sets.flatMap(([, chosen]) => chosen);
const repositories = new Set(pairs.map(({ repository }) => repository));
for (const repository of repositories) make(repository);
const modules = wants('modules') && !flags.verify ? [...repositories].map(newModuleOf) : [];
if ((wants('stryker') || wants('modules')) && !flags.verify) installStryker();
if (!flags.prepare) {
  goOffline();
  try {
    await (flags.verify ? verifyAll(changesOf(pairs)) : measureAll(sets, modules));
  } finally {
    for (const repository of repositories) writeOnly(folderOf(repository), {});
  }
}
