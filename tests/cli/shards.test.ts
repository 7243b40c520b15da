import { expect, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { nodeTest, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

const FOUR = [1, 2, 3, 4].map((index) => `../${index}.json`);
const FILES = FOUR.slice(0, 2);
const MORE = Object.fromEntries(
  [1, 2].map((net) => [
    `packages/core/src/net-${net}.test.js`,
    nodeTest("import { tax } from './tax.js';", { [`taxes ${net}`]: `assert.equal(tax(${net * 4}), ${net})` }),
  ]),
);
const HARMLESS = [TAX, 'net * 0.25', '0.25 * net'];

const withoutState = (repo) => repo.write({ '.oguard/state': null });
const comparable = ({ duration_ms: _time, checks, receipt: _receipt, ...rest }) => ({
  ...rest,
  checks: checks.map(({ id, status, cached, input_hash }) => ({ id, status, cached, input_hash })),
});

/** Each as on a machine of its own, with no state. */
async function runShards(repo, files, ...flags) {
  const shards = [];
  for (const [place, file] of files.entries()) {
    shards.push(await withoutState(repo).final('--shard', `${place + 1}/${files.length}`, ...flags));
    repo.write({ [file]: shards[place] });
  }
  withoutState(repo).launches();
  return shards;
}

test('four shards run each check once, and merge to the unsharded verdict', async () => {
  const repo = SteadyRepo.of({ ...WORKSPACE, ...MORE }).edit(TAX, 'return net', 'return net === 8 ? 0 : net');
  const whole = await repo.final('--full');
  expect(rules(whole)).toEqual(['block test.failed']);

  const shards = await runShards(repo, FOUR);
  expect(shards.map(({ exit }) => exit).toSorted((a, b) => a - b)).toEqual([0, 0, 0, 2]);
  expect(Math.min(...shards.map(({ checks }) => checks.length))).toBeGreaterThan(0);
  const ids = (checks) => checks.map(({ id }) => id).toSorted();
  expect(ids(shards.flatMap(({ checks }) => checks))).toEqual(ids(whole.checks));
  expect(ids((await repo.run('plan', '--mode', 'final', '--shard', '2/4')).checks)).toEqual(ids(shards[1].checks));

  expect(comparable(await repo.run('merge', ...FOUR.toReversed(), '--full'))).toEqual(comparable(whole));
  expect(repo.launches().filter((line) => line.includes('.test.js'))).toEqual([]);
});

test('a proof and a criterion that no one shard could judge are judged by the merge', async () => {
  const repo = SteadyRepo.of({ ...WORKSPACE, [TESTS.title]: null, [TESTS.round]: null });
  const contract = {
    version: 1,
    session: { kind: 'bugfix', goal: 'No tax on refunds' },
    acceptance: [{ id: 'all', statement: 'All', evidence: { require: [{ check: 'test' }] } }],
  };
  repo
    .write({ '../contract.yaml': contract })
    .edit(TAX, 'return net', 'return Math.max(0, net)')
    .append(TESTS.tax, "test('spares refunds', () => assert.equal(tax(-4), 0));\n");
  const shards = await runShards(repo, FILES, '--contract', '../contract.yaml');
  expect(shards.map(({ exit }) => exit)).toEqual([0, 0]);
  const proven = { exit: 0, reproduction: { state: 'proven' }, acceptance: [{ state: 'proven' }] };
  expect(await repo.run('merge', ...FILES)).toMatchObject(proven);
  expect(repo.launches().filter((line) => line.includes('.test.js'))).toEqual([]);

  repo.write({ '../contract.yaml': { ...contract, acceptance: [] } });
  expect((await repo.run('merge', ...FILES)).error.message).toContain('another contract');
});

test('a missing, damaged or foreign shard is never a pass', async () => {
  const repo = SteadyRepo.of(WORKSPACE).edit(...HARMLESS);
  const [, last] = await runShards(repo, FILES);
  const errorOf = async (...files) => {
    const { exit, error } = await repo.run('merge', ...files);
    return `${exit} ${error?.code}`;
  };
  function withLast(content) {
    repo.write({ '../other.json': content });
    return errorOf(FILES[0], '../other.json');
  }
  expect(await errorOf(...FILES)).toBe('0 undefined');
  expect(await errorOf(FILES[1])).toBe('1 shard-missing');
  expect(await withLast({ ...last, shard: { ...last.shard, evidence: 'AAAA' } })).toBe('1 shard-unreadable');
  expect(await withLast({ ...last, mode: 'fast' })).toBe('1 shard-mismatch');
  expect(await withLast({ ...last, tree: repo.git('rev-parse', 'HEAD^{tree}') })).toBe('1 shard-mismatch');
  expect(await withLast(await repo.final('--shard', '3/2'))).toBe('1 shard-failed');
  repo.append(TAX, '// Later\n');
  expect(await errorOf(...FILES)).toBe('1 shard-mismatch');
});

test('shards may be written into the working tree, and saved times steer the next split', async () => {
  const repo = SteadyRepo.of({ ...WORKSPACE, ...MORE }).edit(...HARMLESS);
  for (const index of [1, 2]) await repo.sh(`node "${CLI}" check --mode final --shard ${index}/2 > part-${index}.json`);
  const report = await repo.cli('report', '--format', 'markdown');
  expect(report).toMatchObject({ exit: 1, stderr: expect.stringContaining('one shard') });
  const merged = await repo.run('merge', 'part-1.json', 'part-2.json', '--save-costs');
  expect(merged).toMatchObject({ exit: 0, impact: { files: [TAX] } });
  const costs = JSON.parse(repo.read('.oguard/costs.json'));
  expect(Object.keys(costs)).toContain(`test:${TESTS.gross}`);

  repo.write({ '.oguard/costs.json': { ...costs, [`test:${TESTS.gross}`]: 600_000 } });
  expect((await repo.run('plan', '--mode', 'final', '--shard', '1/2')).checks).toMatchObject([{ files: [TESTS.gross] }]);
});
