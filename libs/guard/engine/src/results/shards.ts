// One plan on several machines. A shard keeps its results, and `merge` judges them all as one check would have.
import { resolve } from 'node:path';
import type { Key, PlannedCheck, Result, Shard, ShardRecord, Verdict } from '@oguard/model';
import { buildId, parseJson, pathWithin } from '@oguard/os';
import { splitByCost, type Plan, type PlanInput } from '@oguard/planner';
import type { ResultCache } from '@oguard/runner';
import { digest, GuardError, SAVED_COSTS } from '@oguard/util';
import type { Question } from '../inspection/question.ts';

export type ShardVerdict = Verdict & { shard: ShardRecord };

/** Results, and the moment from which they were not taken from a cache. */
export interface Gathered {
  results: [Key, Result][];
  since: number;
}

const LARGEST_EVIDENCE = 500 << 20;

const zlib = (): typeof import('node:zlib') => process.getBuiltinModule('node:zlib');

export function savedCosts(text: string | undefined): Map<string, number> {
  const entries = Object.entries((parseJson(text) ?? {}) as Record<string, unknown>);
  return new Map(entries.flatMap(([id, time]) => (typeof time === 'number' && time >= 0 ? [[id, time] as const] : [])));
}

/** Tells a shard's own checks. One that only a review asks for, such as a deleted test, is the first shard's. */
export function shareOf(
  { repository, change, analysis }: PlanInput,
  plan: Plan,
  { index, count }: Shard,
): (id: string) => boolean {
  const isTest = ({ command }: PlannedCheck): boolean => command.kind === 'test';
  const files = plan.candidates.filter(isTest).flatMap((check) => check.files);
  const lengths = new Map(analysis.read(files).map((text, place) => [files[place]!, text.length]));
  const shards = splitByCost(plan.candidates, count, {
    saved: savedCosts(repository.trees.read(change.subject.id, SAVED_COSTS)),
    lengthOf: (file) => lengths.get(file)!,
  });
  return (id) => (shards.get(id) ?? 1) === index;
}

const termsOf = ({ contract, policy }: PlanInput): string => digest(contract, policy.provisions);

export function shardRecord(inspection: PlanInput, question: Question, shard: Shard, resultCache: ResultCache): ShardRecord {
  const { cwd, contract, staged, approved, base = process.env.NX_BASE } = question;
  const path = contract && resolve(cwd, contract);
  const gathered: Gathered = {
    results: resultCache.used().map(({ request, result }) => [request.key, result]),
    since: resultCache.since,
  };
  return {
    ...shard,
    build: buildId(),
    terms: termsOf(inspection),
    flags: {
      base,
      contract: path && (pathWithin(inspection.repository.root, path) ?? path),
      commit: inspection.change.commit,
      staged,
      approved,
    },
    evidence: zlib().gzipSync(JSON.stringify(gathered)).toString('base64'),
  };
}

/** Throws unless every shard judged what this check does. */
export function gather(inspection: PlanInput, shards: ShardVerdict[]): Gathered {
  const all = shards.map(({ tree, baseline, mode, shard }): Gathered => {
    const name = `Shard ${shard.index}/${shard.count}`;
    const [what] =
      (
        [
          ['version of oguard', shard.build, buildId()],
          ['tree', tree, inspection.change.subject.id],
          ['baseline', baseline, inspection.change.baseline.commit],
          ['mode', mode, inspection.mode],
          ['contract or policy', shard.terms, termsOf(inspection)],
        ] as const
      ).find(([, theirs, ours]) => theirs !== ours) ?? [];
    if (what)
      throw new GuardError(
        'shard-mismatch',
        `${name} comes from another ${what} than this merge has.`,
        "Run every shard and the merge on one commit, with the same flags. Keep the shards' files outside the working tree, or ignore them.",
      );
    try {
      return JSON.parse(
        zlib().gunzipSync(Buffer.from(shard.evidence, 'base64'), { maxOutputLength: LARGEST_EVIDENCE }).toString(),
      ) as Gathered;
    } catch {
      throw new GuardError(
        'shard-unreadable',
        `${name} has damaged evidence, or more than 500 MB of it.`,
        'Run that shard again.',
      );
    }
  });
  return { results: all.flatMap(({ results }) => results), since: Math.min(...all.map(({ since }) => since)) };
}
