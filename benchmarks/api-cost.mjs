// What comparing zod's public API costs, beside zod's own `tsc --noEmit`.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { CLI } from '../tools/scratch.mjs';
import { edit, median, report, repository, watched } from './measuring.mjs';
import { REPOSITORIES } from './real-code.mjs';

const ROUNDS = 3;
const ONLY_THE_API = `version: 1
checks:
  test: { command: vitest run, when: ci }
  typecheck: { command: tsc --noEmit, when: ci }
`;
const SIGNATURE = ['  email(message?: errorUtil.ErrMessage) {', '  email(message: errorUtil.ErrMessage) {'];

async function measure(name) {
  const { file, harmless } = REPOSITORIES[name];
  const dir = repository(name);
  edit(dir, file, harmless);
  const body = await watched(dir, CLI, 'check', '--budget', '900');
  assert.ok(JSON.parse(body.stdout).complete);

  edit(repository(name, ONLY_THE_API), file, SIGNATURE);
  const [ours, theirs] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await watched(dir, CLI, 'check', '--budget', '900', '--no-cache'));
    theirs.push(await watched(dir, join(dir, 'node_modules/typescript/bin/tsc'), '--noEmit'));
  }
  assert.ok(
    ours.every(
      ({ stdout, processes }) =>
        JSON.parse(stdout).violations[0].rule_id === 'api.breaking' && processes.some(({ typescript }) => typescript),
    ),
  );
  const time = (runs) => median(runs.map(({ seconds }) => seconds));
  const memory = (runs, combine) => median(runs.map(({ processes }) => combine(processes.map(({ megabytes }) => megabytes))));
  const [largest, sum] = [(values) => Math.max(...values), (values) => values.reduce((total, value) => total + value)];
  return {
    'a body edit loads TypeScript': body.processes.some(({ typescript }) => typescript) ? 'yes' : 'no',
    'a signature change, the whole check (s)': time(ours).toFixed(1),
    'tsc --noEmit (s)': time(theirs).toFixed(1),
    'time ratio (at most 1)': (time(ours) / time(theirs)).toFixed(2),
    'our largest process (MB)': memory(ours, largest).toFixed(0),
    'all our processes added up (MB)': memory(ours, sum).toFixed(0),
    'tsc --noEmit (MB)': memory(theirs, largest).toFixed(0),
    'memory ratio of the largest (at most 1)': (memory(ours, largest) / memory(theirs, largest)).toFixed(2),
  };
}

await report(['zod'], measure);
