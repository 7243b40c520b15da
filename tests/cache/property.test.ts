// @module-tag outer
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LONG } from '../support/long.ts';
import { stepsIn } from './steps.ts';
import { Twins } from './twins.ts';
import { WORLDS } from './worlds.ts';

const SEED = Number(process.env.SEED ?? 1);
const SEQUENCES = Number(process.env.SEQUENCES ?? (LONG ? 500 : 1));
/** A run of Vitest and tsc costs several of node:test. */
const ON_VITEST = Math.ceil(SEQUENCES / 20);

const findings = (list) =>
  list.map(({ id, rule_id, severity, file, line }) => `${severity} ${rule_id} ${file}:${line} ${id}`).toSorted();

/** A fast check stops at its first block, and which that is depends on what it already knew. */
function gist({ error, mode, status, exit, complete, violations, inherited, checks }) {
  if (error) throw new Error(error.message);
  return mode === 'fast'
    ? { blocks: status === 'block' }
    : {
        status,
        exit,
        complete,
        violations: findings(violations),
        inherited: findings(inherited),
        checks: checks.map((check) => `${check.id} ${check.status}`).toSorted(),
      };
}

const ADD = 'packages/core/src/add.js';

/** What a short run would seldom draw: each step tempts the cache with a pass that it has just stored. */
const RARE = [
  { steps: [{ type: 'edit', path: ADD, version: 1 }], mode: 'final' },
  { steps: [{ type: 'chmod' }], mode: 'final' },
  { steps: [{ type: 'chmod' }], mode: 'fast' },
  {
    steps: [{ type: 'edit', path: ADD, version: 1 }, { type: 'stage' }, { type: 'edit within a tick', path: ADD, version: 2 }],
    mode: 'fast',
  },
  { steps: [], mode: 'final', meddle: { path: ADD, version: 1, isUndone: true } },
];

test.for([
  [WORLDS.workspace.name, SEQUENCES - ON_VITEST, WORLDS.workspace],
  [WORLDS.vitest.name, ON_VITEST, WORLDS.vitest],
])('the cached verdict is the uncached one after every step: %s, %i sequences', async ([name, numRuns, world]) => {
  const twins = new Twins(world);
  const sources = Object.keys(world.files).filter((path) => /src\/(add\.js|math\.ts)$/.test(path));
  const meddling = fc.record({ path: fc.constantFrom(...sources), version: fc.nat(2), isUndone: fc.boolean() });
  const moment = fc.record({
    steps: fc.array(stepsIn(world), { minLength: 1, maxLength: 2 }),
    mode: fc.constantFrom('fast', 'final'),
    meddle: fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: meddling }),
  });
  const counts = { sequences: 0, checks: 0, reused: 0, blocked: 0, meddled: 0 };

  const property = fc.asyncProperty(fc.array(moment, { minLength: 2, maxLength: 4 }), async (moments) => {
    twins.rewind();
    for (const { steps, mode, meddle } of moments) {
      for (const step of steps) twins.take(step);
      const meddled = meddle && twins.cached.has(meddle.path) && (await twins.meddledWith(meddle));
      const cached = await twins.cached[mode]();
      // A check that was disturbed may be incomplete, but not wrong.
      for (const verdict of meddled?.complete ? [meddled, cached] : [cached])
        expect(gist(verdict)).toEqual(gist(await twins.plainVerdict(verdict.mode)));
      counts.checks++;
      counts.reused += Number(cached.checks_cached > 0);
      counts.blocked += Number(cached.status === 'block');
      counts.meddled += Number(Boolean(meddled));
    }
    if (++counts.sequences % 25 === 0 || counts.sequences === numRuns + examples.length)
      console.log(name, JSON.stringify(counts));
  });
  const examples = world === WORLDS.workspace ? [[RARE]] : [];
  // Earlier sequences fill the caches, so a failure is replayed by its seed and not shrunk.
  await fc.assert(property, { seed: SEED, numRuns: numRuns + examples.length, examples, unbiased: true, endOnFailure: true });
});
