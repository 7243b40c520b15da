// What the drift rules add to a check of one file, beside the same build with those rules taken out.
import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import configs from '../rolldown.config.mjs';
import { CLI, git, linkPackage, ROOT } from '../tools/scratch.mjs';
import { edit, home, median, report, repository, timed, workerGone } from './measuring.mjs';
import { REPOSITORIES } from './real-code.mjs';

const ROUNDS = 7;
const POLICY = `version: 1
forbid:
  - { id: no-log, ast: console.log($$$) }
  - { id: no-todo, pattern: TODO }
licences: { allow: [MIT] }
limits: { changed_files: 40, changed_lines: 1500 }
drift:
  - { id: sprawl, when: { unrelated_files: 3, new_dependencies: 1 } }
`;
const NO_RULES = `export const driftOf = async () => ({
  observations: [], unapplied: [], newDependencies: [], secrets: [], cruises: [], definitions: [],
  baselineTests: { edited: [], deleted: [], inline: [], displaced: [], rewritten: [], moved: [], hollow: [] },
});`;

async function buildPeer() {
  const dir = join(home, 'peer');
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  copyFileSync(join(ROOT, 'package.json'), join(dir, 'package.json'));
  symlinkSync(join(ROOT, 'executors'), join(dir, 'executors'));
  // Each build keeps its compiled code in a `node_modules` of its own.
  for (const name of Object.keys(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).dependencies))
    linkPackage(dir, join(ROOT, 'node_modules', name));
  const noRules = { name: 'no-rules', load: (id) => (id.endsWith('engine/src/pipeline/drift.ts') ? NO_RULES : null) };
  for (const config of configs) {
    // The other plugins decide what loads at the start. This one would write into the checkout's own `dist`.
    const plugins = [noRules, ...config.plugins.filter(({ name }) => name !== 'notices')];
    await build({ ...config, plugins, output: { ...config.output, dir: join(dir, 'dist') } });
  }
  symlinkSync(join(ROOT, 'dist/vendor'), join(dir, 'dist/vendor'));
  return join(dir, 'dist/cli.cjs');
}

const peer = await buildPeer();

async function measure(name) {
  const {
    file,
    harmless: [before, after],
  } = REPOSITORIES[name];
  const dir = repository(name, POLICY);
  let edits = 0;
  const check = async (cli, comment = `edit ${edits++}`) => {
    edit(dir, file, [before, `/* ${comment} */ ${after}`]);
    const { seconds, stdout } = timed(dir, cli, 'check', '--budget', '0');
    // With the edit undone, a check cancels what the last one left running.
    git(dir, 'checkout', '.');
    timed(dir, cli, 'check', '--budget', '0');
    await workerGone();
    return { seconds, rules: JSON.parse(stdout).violations.map(({ rule_id }) => rule_id) };
  };
  // These warm the state, and show that the two builds differ as they should.
  assert.ok((await check(CLI, 'TODO')).rules.includes('no-todo'));
  assert.ok(!(await check(peer, 'TODO')).rules.includes('no-todo'));
  const [ours, theirs] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push((await check(CLI)).seconds);
    theirs.push((await check(peer)).seconds);
  }
  return {
    'with the rules (s)': median(ours).toFixed(2),
    'without them (s)': median(theirs).toFixed(2),
    'with / without (at most 1.5)': (median(ours) / median(theirs)).toFixed(2),
  };
}

await report(Object.keys(REPOSITORIES), measure);
