// Compares the guard's final verdict on seeded edits with the exit status of each project's own commands.
import { resolve } from 'node:path';
import { CLI } from '../tools/scratch.mjs';
import { cool, forget } from './guard.mjs';
import { options } from './options.mjs';
import { digest } from './truth/cache.mjs';
import { alone, identify, install, projectNamed, restore } from './truth/checkout.mjs';
import { proveStart, truthOf } from './truth/commands.mjs';
import { draw } from './truth/draw.mjs';
import { freeze, frozenEdits } from './truth/frozen.mjs';
import { goOffline } from './truth/offline.mjs';
import { PROJECTS } from './truth/projects.mjs';
import { describe, report } from './truth/report.mjs';
import { guardAt, isWrong, verdictOf, wasWrong } from './truth/verdicts.mjs';

const flags = options({
  seed: [1, 'Which edits to draw'],
  count: [0, 'How many edits, over the chosen projects. Otherwise each has its share of 200'],
  project: [Object.keys(PROJECTS), 'Only this project; repeatable'],
  edit: ['', 'Judge only these edits again, such as vue-3,nx-12'],
  misses: [false, 'Judge only the edits whose latest verdict was a miss, a false block or an error'],
  'truth-only': [false, "Run the projects' commands, and not the guard"],
  freeze: [false, "Save the seed's edits for later runs, with their truth as this machine finds it"],
  cli: [process.env.OGUARD_CLI ?? CLI, 'The build of the guard, also OGUARD_CLI'],
  node: [process.env.BENCH_NODE ?? '', 'A Node 24 program for the projects that need one, also BENCH_NODE'],
});

/** The counts add up to `--count`, since each is a difference of rounded running totals. */
function countOf(name) {
  const sum = (names) => names.reduce((total, each) => total + PROJECTS[each].edits, 0);
  const scale = flags.count ? flags.count / sum(flags.project) : 1;
  const before = sum(flags.project.slice(0, flags.project.indexOf(name)));
  return Math.round((before + PROJECTS[name].edits) * scale) - Math.round(before * scale);
}

/** The frozen edits come first. Each edit gets an `id` for people, and a `key` for the caches. */
function editsOf(project, { sources, versions }) {
  const count = countOf(project.name);
  const frozen = frozenEdits(flags.seed, project.name, sources).slice(0, count);
  const drawn = frozen.length < count ? draw(project, flags.seed, count).slice(frozen.length) : [];
  return [...frozen, ...drawn].map((edit, index) => ({
    ...edit,
    id: `${project.name}-${index + 1}`,
    key: digest(versions, edit.steps),
  }));
}

async function findTruths(project) {
  const identity = identify(project);
  const edits = editsOf(project, identity).filter(({ id }) => !flags.edit || flags.edit.split(',').includes(id));
  for (const edit of edits) {
    if (edit.fails === undefined || flags.freeze) edit.fails = (await truthOf(project, edit)).fails;
    if (flags['truth-only']) console.error(describe(edit));
  }
  if (flags.freeze) freeze(flags.seed, project.name, identity.sources, edits);
  return edits;
}

/** The guard starts with no state, and keeps it from one edit to the next. */
async function findVerdicts(project, edits) {
  const guard = guardAt(resolve(flags.cli));
  await forget(project.dir);
  for (const edit of edits) {
    edit.verdict = await verdictOf(project, edit, guard, { again: flags.misses || flags.edit });
    console.error(describe(edit));
  }
}

async function measure(project) {
  try {
    await proveStart(project);
    restore(project, 'installed');
    const edits = (await findTruths(project)).filter((edit) => !flags.misses || wasWrong(edit));
    if (!flags['truth-only']) await findVerdicts(project, edits);
    return { edits };
  } finally {
    await cool(project.dir);
    restore(project, 'installed');
  }
}

if (flags.freeze && (flags.edit || flags.count))
  throw new Error('--freeze saves whole projects, so it takes no --edit or --count');
const projects = flags.project.map((name) => projectNamed(name, flags.node));
for (const project of projects) install(project);
goOffline();

const results = {};
for (const project of projects) results[project.name] = await alone(project, () => measure(project));
report(results, flags['truth-only']);
if (!flags['truth-only'] && Object.values(results).some(({ edits }) => edits.some(isWrong))) process.exitCode = 1;
