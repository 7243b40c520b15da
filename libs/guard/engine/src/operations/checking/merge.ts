// Joins the verdicts of a set of shards into one.
import { join, resolve } from 'node:path';
import type { ErrorDocument, StepGate, Verdict } from '@oguard/model';
import { parseLenientJson, readText, writeAtomically } from '@oguard/os';
import { byText, GuardError, listed, SAVED_COSTS, unique } from '@oguard/util';
import type { CheckRequest } from '../../pipeline/check.ts';
import { savedCosts, type ShardVerdict } from '../../results/shards.ts';
import { runCheck } from './run-check.ts';

const MOST_SHARDS = 1000;

interface MergeRequest extends Pick<CheckRequest, 'signal' | 'onProgress'> {
  root: string;
  /** A whole set, from `readShards`. */
  shards: ShardVerdict[];
  /** Write each check's time to the repository, for later splits to go by. */
  saveCosts?: boolean | undefined;
}

export async function mergeShards({ root, shards, saveCosts, ...following }: MergeRequest, gate: StepGate): Promise<Verdict> {
  const { mode, shard } = shards[0]!;
  const contract = shard.flags.contract && resolve(root, shard.flags.contract);
  const verdict = await runCheck(
    { ...shard.flags, contract, mode, cache: true, shards, cwd: root, budgetMs: Infinity, ...following },
    gate,
  );
  if (saveCosts) writeCosts(join(root, SAVED_COSTS), verdict);
  return verdict;
}

/** Reads what each `check --shard` printed. Throws unless the files are one whole set. */
export const readShards = (files: string[]): ShardVerdict[] => wholeSet(files.map(readShard));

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
  const twice = unique(indexes.filter((index, place) => indexes.indexOf(index) < place));
  if (twice.length > 0) throw new GuardError('shard-duplicate', `Given twice: shard ${listed(twice.map(String))}.`, advice);
  const absent = Array.from({ length: count }, (_, place) => place + 1).filter((index) => !indexes.includes(index));
  if (absent.length > 0)
    throw new GuardError('shard-missing', `Missing: shard ${listed(absent.map(String))} of ${count}.`, advice);
  if (shards.some(({ shard }) => String(shard.flags.approved) !== String(flags.approved)))
    throw new GuardError('shard-mismatch', 'The shards were given different approvals.', advice);
  return shards;
}

/** Checks that this change did not reach keep their earlier times. */
function writeCosts(path: string, { checks }: Verdict): void {
  const costs = savedCosts(readText(path));
  for (const { id, duration_ms } of checks) if (duration_ms !== undefined) costs.set(id, Math.round(duration_ms / 10) * 10);
  writeAtomically(path, `${JSON.stringify(Object.fromEntries([...costs].toSorted(([a], [b]) => byText(a, b))), null, 2)}\n`);
}
