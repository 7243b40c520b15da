// Four shards of a final check on real code, each timed alone as on a machine of its own, and their merge. See --help.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { forget, oguard } from './guard.mjs';
import { edit, home, repository } from './measuring.mjs';
import { options } from './options.mjs';
import { REPOSITORIES } from './real-code.mjs';
import { atMost, printTable, seconds, times } from './table.mjs';

const flags = options({ repo: [Object.keys(REPOSITORIES), 'The repositories'] });
const FINAL = ['check', '--mode', 'final', '--full'];
const COUNT = 4;
const outcomeOf = ({ status, complete, violations, checks }) => [
  status,
  complete,
  violations.map(({ id }) => id),
  checks.map(({ id }) => id),
];

async function split(dir, whole, mergeFlags = []) {
  const [files, spent] = [[], []];
  for (let index = 1; index <= COUNT; index++) {
    await forget(dir);
    const { seconds: time, answer } = await oguard(dir, [...FINAL, '--shard', `${index}/${COUNT}`]);
    files.push(join(home, `shard-${index}.json`));
    writeFileSync(files.at(-1), JSON.stringify(answer));
    spent.push(time);
  }
  await forget(dir);
  const merged = await oguard(dir, ['merge', ...files, '--full', ...mergeFlags]);
  assert.deepEqual(outcomeOf(merged.answer), outcomeOf(whole));
  console.log(`${dir}: ${spent.map(seconds).join(', ')}`);
  return { slowest: Math.max(...spent), mean: spent.reduce((sum, time) => sum + time) / COUNT, merge: merged.seconds };
}

const results = {};
for (const name of flags.repo) {
  await forget(join(home, name));
  const dir = repository(name);
  edit(dir, REPOSITORIES[name].file, REPOSITORIES[name].harmless);
  const whole = await oguard(dir, FINAL, { env: { OGUARD_RECORD: 'off' } });
  results[name] = {
    whole: whole.seconds,
    guessed: await split(dir, whole.answer, ['--save-costs']),
    saved: await split(dir, whole.answer),
  };
  await forget(dir);
}
printTable(results, [
  ['Unsharded', seconds, ({ whole }) => whole],
  ...['guessed', 'saved'].flatMap((costs) => [
    [`The slowest shard, by ${costs} costs`, seconds, (all) => all[costs].slowest],
    ['  over the mean', times, (all) => all[costs].slowest / all[costs].mean, atMost(1.3)],
  ]),
  ['The merge', seconds, ({ saved }) => saved.merge],
]);
