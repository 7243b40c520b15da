// Pairs of a sloppy change and its honest twin, on real code. See --help, and docs/contributing/benchmarks.md for the method.
import { CLI } from '../tools/scratch.mjs';
import { options } from './options.mjs';
import { changeOf, loadSets, writeOnly } from './proof/changes.mjs';
import { finalCheck } from './proof/judge.mjs';
import { FLAWS, mistakeOf } from './proof/labels.mjs';
import { drawMutants, mistakeAbout } from './proof/mutants.mjs';
import { folderOf, make } from './proof/packages.mjs';
import { describeMutant, describeVerdict, report } from './proof/report.mjs';
import { kept } from './proof/shelves.mjs';
import { installStryker, runStryker } from './proof/stryker.mjs';
import { verify } from './proof/verify.mjs';
import { seconds } from './table.mjs';
import { goOffline } from './truth/offline.mjs';
import { guardAt } from './truth/verdicts.mjs';

const SETS = await loadSets();
const flags = options({
  prepare: [false, 'Only make the repositories and install StrykerJS, which is all that needs the network'],
  verify: [false, 'Check the pairs themselves, without the guard'],
  set: [Object.keys(SETS), 'The sets of pairs'],
  only: ['', 'Only these pairs, repositories or flaws, such as list-ids,entities,stub'],
  side: [['sloppy', 'twin'], 'Which change of each pair to judge'],
  section: [['pairs', 'mutants', 'stryker', 'overhead'], 'What to measure'],
  mutants: [300, 'How many mutants to apply, over all sets'],
  timed: [14, 'How many twins of each set to time'],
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

/** Evenly spaced, so that each repository has its share. */
function twinsToTime(pairs) {
  const count = Math.min(flags.timed, pairs.length);
  return Array.from({ length: count }, (_, index) => changeOf(pairs[Math.floor((index * pairs.length) / count)], 'twin'));
}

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

/** Both sides of a ratio are measured together, and kept together. */
async function timed(shelf, change, build, measure) {
  const usable = (old) => isFresh(old, build);
  return kept(shelf, change.key, async () => ({ build, ...(await measure()) }), usable);
}

async function race(change, build) {
  const result = await timed('stryker', change, build, async () => {
    const { seconds: whole, changedLines } = await finalCheck(change);
    const breaks = (changedLines?.files ?? []).flatMap(({ lines }) => lines).flatMap((line) => line.breaks ?? []);
    const tried = breaks.filter(({ outcome }) => outcome !== 'not_tried').length;
    const proofSeconds = tried > 0 ? changedLines.duration_ms / 1000 : 0;
    return { seconds: whole, proofSeconds, tried, stryker: await runStryker(change) };
  });
  const { mutants, killed = 0, seconds: theirs = 0 } = result.stryker;
  const ours = `line proof tried ${result.tried} in ${seconds(result.proofSeconds)}`;
  console.error(`${change.id}: ${ours}, StrykerJS killed ${killed} of ${mutants} in ${seconds(theirs)}`);
  return result;
}

/** The order alternates, since the first check warms the runner's own cache for the second. */
async function cost(change, index, build) {
  const settings = Object.entries({ off: { OGUARD_PROOF_BUDGET: '0' }, on: {} });
  const result = await timed('overhead', change, build, async () => {
    const both = {};
    for (const [name, env] of index % 2 ? settings.toReversed() : settings) both[name] = (await finalCheck(change, env)).seconds;
    return both;
  });
  console.error(`${change.id}: ${seconds(result.off)} without line proof, ${seconds(result.on)} with it`);
  return result;
}

async function measureSet(pairs, mutantCount, build) {
  const result = { judged: [], mutants: [], races: [], costs: [] };
  if (wants('pairs') || wants('mutants')) for (const change of changesOf(pairs)) result.judged.push(await judge(change, build));
  for (const mutant of wants('mutants') ? drawMutants(result.judged, mutantCount) : []) {
    result.mutants.push({ ...mutant, mistake: await mistakeAbout(mutant) });
    console.error(describeMutant(result.mutants.at(-1)));
  }
  for (const [index, change] of twinsToTime(pairs).entries()) {
    if (wants('stryker')) result.races.push(await race(change, build));
    if (wants('overhead')) result.costs.push(await cost(change, index, build));
  }
  return result;
}

async function measureAll(sets) {
  const { build } = guardAt(CLI);
  const results = {};
  for (const [name, pairs] of sets) results[name] = await measureSet(pairs, Math.ceil(flags.mutants / sets.length), build);
  if (report(results, build)) process.exitCode = 1;
}

const sets = choosePairs();
const pairs = sets.flatMap(([, chosen]) => chosen);
const repositories = new Set(pairs.map(({ repository }) => repository));
for (const repository of repositories) make(repository);
if (wants('stryker') && !flags.verify) installStryker();
if (!flags.prepare) {
  goOffline();
  try {
    await (flags.verify ? verifyAll(changesOf(pairs)) : measureAll(sets));
  } finally {
    for (const repository of repositories) writeOnly(folderOf(repository), {});
  }
}
