import { blankCommand } from '@oguard/common';
import type { Command, Provision, RepositoryModel, Workspace } from '@oguard/model';
import { POLICY_PATH } from '@oguard/util';
import { expect, test } from 'vitest';
import { BUILT_IN_RULES } from '../../../../tests/support/rules.ts';
import { withCommandLimits } from '../src/policy/command-limits.ts';
import { readPolicy } from '../src/policy/read.ts';
import { canGo, isAsStrict, relaxes } from '../src/policy/tightening.ts';

const isRelaxing = (provision, others) => relaxes(provision, others, BUILT_IN_RULES);
const policy = (text: string, file = POLICY_PATH, signed = false): Promise<Provision[]> =>
  readPolicy(`version: 1\n${text}`, file, BUILT_IN_RULES, signed);

const [root, app] = [
  { name: 'root', root: '.' },
  { name: 'app', root: 'app' },
];

async function limitsUnder(...policies: Promise<Provision[]>[]): Promise<Record<string, unknown[]>> {
  const project = (place: typeof root, ...commands: Command[]): object => ({ ...place, commands });
  const model = {
    projects: [
      project(root, blankCommand('test:root', 'test', root, 'vitest', 'script')),
      project(app, blankCommand('test:app', 'test', app, 'jest', 'policy')),
    ],
    builds: { 'build:app': { ...blankCommand('build:app', 'build', app, 'tsc', 'target'), cwd: '.' } },
    named: { db: blankCommand('db', 'command', root, 'psql', 'policy') },
  } as unknown as RepositoryModel;
  const workspace = { discover: () => Promise.resolve(model) } as Workspace;
  const { projects, builds, named } = await withCommandLimits(workspace, (await Promise.all(policies)).flat()).discover();
  const all = [...projects.flatMap(({ commands }) => commands), ...Object.values(builds), ...Object.values(named)];
  return Object.fromEntries(all.map(({ id, timeoutSeconds, memoryMb, offline }) => [id, [timeoutSeconds, memoryMb, offline]]));
}

test("a check's own limit holds, else the nearest policy's", async () => {
  expect(
    await limitsUnder(
      policy('commands: { timeout: 30 }\nchecks: { test: { command: jest, memory: 100 } }', 'app/oguard.yaml'),
      policy(
        'commands: { timeout: 20, memory: 500, network: false }\nchecks: { db: { command: psql, timeout: 600, network: true } }',
      ),
    ),
  ).toEqual({
    'test:root': [20, 500, true],
    'test:app': [30, 100, true],
    'build:app': [30, 500, true],
    db: [600, 500, undefined],
  });
});

test("only its own checks exceed the organisation's limits", async () => {
  expect(
    await limitsUnder(
      policy(
        'commands: { timeout: 50, network: false }\nchecks: { db: { command: psql, timeout: 90, network: true } }',
        'o.json',
        true,
      ),
      policy('commands: { memory: 10 }\nchecks: { test: { command: jest, timeout: 70, network: true } }', 'app/oguard.yaml'),
    ),
  ).toEqual({
    'test:root': [50, undefined, true],
    'test:app': [50, 10, true],
    'build:app': [50, 10, true],
    db: [90, undefined, undefined],
  });
});

test('forbidding the network tightens, and allowing it again loosens', async () => {
  const one = async (text: string, file?: string): Promise<Provision> => (await policy(text, file))[0]!;
  const [off, on] = [await one('commands: { network: false }'), await one('commands: { network: true }')];
  const check = (rest: string): Promise<Provision> => one(`checks: { db: { command: psql, ${rest} } }`);
  expect([isRelaxing(off, []), isRelaxing(on, []), isAsStrict(off, on), isAsStrict(on, off)]).toEqual([
    false,
    false,
    true,
    false,
  ]);
  expect([canGo(off, BUILT_IN_RULES), canGo(on, BUILT_IN_RULES)]).toEqual([false, true]);
  expect(isRelaxing(await one('commands: { network: true }', 'app/oguard.yaml'), [off])).toBe(true);
  expect([isRelaxing(await check('network: true'), [off]), isRelaxing(await check('network: true'), [on])]).toEqual([
    true,
    false,
  ]);
  expect(isAsStrict(await check('network: false'), await check(''))).toBe(true);
  expect(isAsStrict(await check(''), await check('network: false'))).toBe(false);
  expect(isAsStrict(await check('network: false, timeout: 1'), await check(''))).toBe(false);
  expect(isRelaxing(await one('commands: { timeout: 1 }'), [])).toBe(true);
});
