// Splits the checks of one plan among several machines.
import type { CheckKind, PlannedCheck } from '@oguard/model';
import { byText } from '@oguard/util';

/** What a split may go by. It all comes from the tree, so every machine splits alike. */
export interface Costing {
  /** Milliseconds by check id, where the repository has them on file. */
  saved: ReadonlyMap<string, number>;
  /** Of a test file, in characters. */
  lengthOf(this: void, file: string): number;
}

/** Guesses in milliseconds. */
const RUNNER_START = 1500;
const TEST_FILE = 600;
const PER_CHARACTER = 0.05;
const PER_INPUT: Partial<Record<CheckKind, number>> = { typecheck: 40, lint: 20, boundary: 10, test: 50 };
const COMMAND = 3000;

const sharesRunner = ({ command, files }: PlannedCheck): boolean => command.kind === 'test' && files.length > 0;

function costOf(check: PlannedCheck, { saved, lengthOf }: Costing): number {
  const { id, command, files, footprint } = check;
  if (sharesRunner(check)) return TEST_FILE + (saved.get(id) ?? PER_CHARACTER * lengthOf(files[0]!));
  return saved.get(id) ?? COMMAND + (PER_INPUT[command.kind] ?? 0) * (files.length || footprint.files.length);
}

/** Each check's shard, from 1. The costliest goes first, to the shard that it leaves the lightest. */
export function splitByCost(checks: PlannedCheck[], count: number, costing: Costing): Map<string, number> {
  const shards = Array.from({ length: Math.min(count, checks.length) }, (_, index) => ({
    number: index + 1,
    load: 0,
    started: new Set<string>(),
  }));
  const queue = checks
    .map((check) => ({ check, cost: costOf(check, costing) }))
    .toSorted((a, b) => b.cost - a.cost || byText(a.check.id, b.check.id));
  return new Map(
    queue.map(({ check, cost }) => {
      // A shard starts each runner, and makes each build, once.
      const needs: [string, number][] = check.builds.map(({ command }) => [command.id, COMMAND]);
      if (sharesRunner(check)) needs.push([check.command.id, RUNNER_START]);
      const loadWith = ({ load, started }: (typeof shards)[0]): number =>
        needs.reduce((sum, [id, time]) => sum + (started.has(id) ? 0 : time), load + cost);
      const lightest = shards.reduce((best, shard) => (loadWith(shard) < loadWith(best) ? shard : best));
      lightest.load = loadWith(lightest);
      for (const [id] of needs) lightest.started.add(id);
      return [check.id, lightest.number];
    }),
  );
}
