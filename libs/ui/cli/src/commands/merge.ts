import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { savedCosts, type ShardVerdict } from '@oguard/engine';
import { findRoot } from '@oguard/git';
import type { ErrorDocument, Verdict } from '@oguard/model';
import { readText, writeAtomically } from '@oguard/os';
import { byText, GuardError, listed, parseLenientJson, SAVED_COSTS, unique } from '@oguard/util';
import { exitCodeOf } from '../answers.ts';
import { verdictFor } from '../judging.ts';
import { example, failOnOption, type CheckFlags } from '../options.ts';
import { showVerdict } from '../verdict-view.ts';

const MOST_SHARDS = 1000;

export function merge(program: Command): void {
  const command = program
    .command('merge')
    .description("join the shards' results into one verdict")
    .argument('<file...>', 'the JSON that each `check --shard` printed')
    .addOption(failOnOption())
    .option('--full', 'cut no list from the verdict')
    .option('--save-costs', `write each check's time to ${SAVED_COSTS}, for later splits to go by`)
    .action(run);
  example(command, 'oguard merge /tmp/shards/*.json');
}

async function run(files: string[], flags: Pick<CheckFlags, 'failOn' | 'full'> & { saveCosts?: boolean }): Promise<void> {
  const root = findRoot(process.cwd());
  const shards = wholeSet(files.map(readShard));
  const { mode, shard } = shards[0]!;
  const verdict = await verdictFor({
    ...shard.flags,
    contract: shard.flags.contract && resolve(root, shard.flags.contract),
    mode,
    budget: Infinity,
    cache: true,
    shards,
  });
  if (flags.saveCosts) saveCosts(join(root, SAVED_COSTS), verdict);
  await showVerdict(verdict, flags);
  process.exitCode = exitCodeOf(verdict, flags.failOn);
}

function readShard(file: string): ShardVerdict {
  const text = readText(file);
  const given = parseLenientJson(text ?? '') as Partial<ShardVerdict> | ErrorDocument | null | undefined;
  if (given?.status === 'error')
    throw new GuardError(
      'shard-failed',
      `${file} holds an error: ${given.error?.message}`,
      'Mend that, and run the shard again.',
    );
  const { index = 0, count = 0, flags } = given?.shard ?? {};
  if ([index, count].every((number) => Number.isInteger(number) && number > 0 && number <= MOST_SHARDS) && flags)
    return given as ShardVerdict;
  throw new GuardError(
    'shard-unreadable',
    `${file} ${given === undefined ? whyUnreadable(text?.trim()) : "is not a shard's verdict"}.`,
    'Give what `oguard check --shard I/N --format json` printed.',
  );
}

function whyUnreadable(text: string | undefined): string {
  if (!text) return text === undefined ? 'is missing' : 'is empty';
  return text.startsWith('{')
    ? 'is cut short, or has other text in it'
    : 'starts with text that is not JSON, such as the banner of `npm run`';
}

function wholeSet(shards: ShardVerdict[]): ShardVerdict[] {
  const advice = 'Give the file of each shard from 1 to N once, all from one run.';
  const { count, flags } = shards[0]!.shard;
  const indexes = shards.map(({ shard }) => shard.index);
  if (shards.some(({ shard }) => shard.count !== count || shard.index > count))
    throw new GuardError('shard-mismatch', 'The shards come from splits of different sizes.', advice);
  const given = new Set<number>();
  const twice = unique(indexes.filter((index) => given.has(index) || !given.add(index)));
  if (twice.length > 0) throw new GuardError('shard-duplicate', `Given twice: shard ${listed(twice.map(String))}.`, advice);
  const absent = Array.from({ length: count }, (_, place) => place + 1).filter((index) => !given.has(index));
  if (absent.length > 0)
    throw new GuardError('shard-missing', `Missing: shard ${listed(absent.map(String))} of ${count}.`, advice);
  if (shards.some(({ shard }) => String(shard.flags.approved) !== String(flags.approved)))
    throw new GuardError('shard-mismatch', 'The shards were given different approvals.', advice);
  return shards;
}

/** Checks that this change did not reach keep their earlier times. */
function saveCosts(path: string, { checks }: Verdict): void {
  const costs = savedCosts(readText(path));
  for (const { id, duration_ms } of checks) if (duration_ms !== undefined) costs.set(id, Math.round(duration_ms / 10) * 10);
  writeAtomically(path, `${JSON.stringify(Object.fromEntries([...costs].toSorted(([a], [b]) => byText(a, b))), null, 2)}\n`);
}
