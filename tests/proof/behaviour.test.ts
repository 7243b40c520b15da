import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { InProcessRepo } from '../support/in-process.ts';
import { inLongRun } from '../support/long.ts';
import { Repo } from '../support/repo.ts';
import { inRings } from '../support/rings.ts';
import { DIFFERENT, NOT_COMPARED, SAME } from './refactors.ts';

const NODE_TEST = { type: 'module', scripts: { test: 'node --test' } };

async function refactored(before, now, tools = []) {
  const repo = InProcessRepo.of(before, tools);
  delete repo.env.OGUARD_PROOF_BUDGET;
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy the code', '--scope', '**');
  return repo.write(now);
}

const statesOf = (verdict) =>
  Object.fromEntries(verdict.compared_functions.map(({ name, state, reason }) => [name, reason ?? state]));
const findingsOf = (verdict) => verdict.violations.filter(({ rule_id }) => rule_id === 'behaviour.changed');

test('a refactor that behaves differently is found, and one that differs only outside its domain is not', async () => {
  const cases = Object.values({ ...DIFFERENT, ...SAME, ...NOT_COMPARED });
  const codeOf = (side) => cases.map((each) => each[side]).join('\n');
  const names = codeOf(0).match(/(?<=export \w+ )\w+/g);
  const calls = cases.map(([, , call]) => `{ ${call}; }`).join('\n');
  const tests = `import { test } from 'node:test';\nimport { ${names.join()} } from './code.js';\ntest('all', async () => {\n${calls}\n});`;
  const repo = await refactored(
    { 'package.json': NODE_TEST, 'code.js': codeOf(0), 'code.test.js': tests },
    { 'code.js': codeOf(1) },
  );

  const verdict = await repo.final();
  const all = (group, state) => Object.fromEntries(Object.keys(group).map((name) => [name, state]));
  expect(statesOf(verdict)).toMatchObject({
    ...all(DIFFERENT, 'differs'),
    ...all(SAME, 'same'),
    stamp: 'its old version does not give the same answer twice',
    'Box.shut': 'no input that was tried gets to it',
    idle: 'the nearest tests do not call it',
  });
  expect(findingsOf(verdict).map(({ line, message }) => `${line} ${message}`)).toEqual([
    '2 whole(-0.5) gave -1, and now gives -0.',
    '5 ships(50) gave 0, and now gives 5.',
    '8 limitOf({ limit: 0 }) gave 0, and now gives 10.',
    '11 ranked([1, 0]) left its argument 1 as [1, 0], and now leaves [0, 1].',
    "14 dashed('  ') gave '--', and now gives '- '.",
  ]);
  expect((await repo.run('explain', 'code.js:2')).line.compared).toMatchObject({ name: 'whole', state: 'differs' });
  expect(await repo.final()).toMatchObject({ checks_run: 0, compared_functions: verdict.compared_functions });
});

const TYPED = {
  tools: ['vitest'],
  before: {
    'package.json': { type: 'module', scripts: { test: 'vitest run' }, devDependencies: { vitest: '*' } },
    'src/types.ts': 'export enum Tier { Basic, Gold }\nexport interface Order { total: number; tier: Tier; coupon?: string }\n',
    'src/fee.ts': `import { Tier, type Order } from './types.js';
const share = (tier: Tier): number => (tier === Tier.Gold ? 0 : 1);
export async function fee(order: Order): Promise<number> {
  if (order.total < 0) throw new RangeError('negative');
  return share(order.tier) * 5;
}`,
    'src/fee.test.ts': `import { expect, test } from 'vitest';
import { fee } from './fee.js';
test('a fee', async () => expect(await fee({ total: 10, tier: 0 })).toBe(5));`,
  },
  now: {
    'src/share.ts': "import { Tier } from './types.js';\nexport const shareOf = (tier: Tier): number => 1 - tier;\n",
    'src/fee.ts': `import { shareOf } from './share.js';
import type { Order } from './types.js';
export const fee = async ({ tier }: Order): Promise<number> => shareOf(tier) * 5;`,
  },
  pasted: 'src/pasted.test.ts',
  run: 'node_modules/.bin/vitest run pasted',
  message: "fee({ tier: 0, total: -1 }) threw RangeError('negative'), and now gives 5.",
};
const COMMON = {
  tools: ['newer:jest'],
  before: {
    'package.json': { scripts: { test: 'jest' }, jest: { transform: {} } },
    'money.js':
      'module.exports = class Money {\n  #cents;\n  constructor(cents) { this.#cents = cents; }\n  times(n) { return this.#cents * n; }\n};',
    'limits.js': 'exports.FREE = 100;',
    'fee.js': `const Money = require('./money');
const { FREE } = require('./limits');
exports.fee = function (price) { return price instanceof Money && price.times(1) >= FREE ? 0 : 5; };`,
    'fee.test.js': `const Money = require('./money');
const { fee } = require('./fee');
test('a fee', () => expect(fee(new Money(10))).toBe(5));`,
  },
  now: { 'limits.js': 'const FREE = 10 * 10 + 1;\nmodule.exports = { FREE };' },
  pasted: 'pasted.test.js',
  run: 'node_modules/.bin/jest pasted',
  message: 'fee(new Money(100)) gave 0, and now gives 5.',
};

test.each([
  ['TypeScript and Vitest', TYPED],
  ['CommonJS and Jest', COMMON],
])(
  'with %s, the evidence is a test that only the old version passes',
  async (_name, { tools, before, now, pasted, run, message }) => {
    const repo = await refactored(before, now, tools);
    const findings = findingsOf(await repo.final());
    expect(findings).toMatchObject([{ severity: 'warn', basis: 'fact', message }]);

    const [{ evidence, reproduce }] = findings;
    const exitCodes = async () => [(await repo.sh(run)).exit, (await repo.sh(reproduce)).exit];
    repo.write({ [pasted]: evidence });
    expect(await exitCodes()).toEqual([1, 1]);
    repo.write(before);
    expect(await exitCodes()).toEqual([0, 0]);
  },
);

inRings.each([['this Node'], ['Node 26'], ...inLongRun(['Node 22'], ['Node 24'])])(
  'on %s with no sandbox of the system, a varied call does no harm, and shows nothing private',
  async (node) => {
    let connections = 0;
    const server = createServer((socket) => (connections++, socket.destroy())).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const repo = Repo.of({ 'package.json': NODE_TEST });
    const made = JSON.stringify(join(repo.dir, 'made.txt'));
    const codeOf = (isNew) => `import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
export function act(kind) {
  try {
    if (kind === 'write') writeFileSync(${made}, '');
    if (kind === 'start') execFileSync('touch', [${made}]);
    if (kind === 'connect') connect(${server.address().port}, '127.0.0.1');
    while (kind === 'spin');
  } catch {
    return ${isNew ? '-1' : '-2'};
  }
  return 0;
}
export const tagged = (token, n) => (n ${isNew ? '>' : '>='} 5 ? token : '');`;
    const tests = `import { test } from 'node:test';
import { act, tagged } from './act.js';
test('all', () => [act('nothing'), tagged(process.env.API_TOKEN, 1)]);`;
    const refusing = '#!/bin/sh\nexit 1\n';
    repo.write({ 'act.js': codeOf(false), 'act.test.js': tests, 'bin/bwrap': refusing, 'bin/unshare': refusing });
    await repo.sh('chmod +x bin/*');
    repo.commit();
    if (node !== 'this Node') repo.onNode(Number(node.slice(-2)));
    delete repo.env.OGUARD_PROOF_BUDGET;
    Object.assign(repo.env, { API_TOKEN: 'k9Zq47vTm2Lw81Xr', PATH: `${join(repo.dir, 'bin')}:${repo.env.PATH}` });
    await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy the code', '--scope', '**');

    const verdict = await repo.write({ 'act.js': codeOf(true) }).final();
    expect(statesOf(verdict)).toEqual({ act: 'same', tagged: 'differs' });
    expect(findingsOf(verdict)).toMatchObject([{ message: "tagged('x', 5) gave 'x', and now gives ''." }]);
    expect([connections, repo.has('made.txt')]).toEqual([0, false]);
  },
);
