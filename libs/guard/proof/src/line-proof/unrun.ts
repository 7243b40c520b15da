// Groups the changed code that no test runs into the functions and branches that a test is to be written for.
import type { Block, ProbedFile, ProbedFunction, TestName, UnrunCode } from '@oguard/model';
import type { ExperimentPlan } from '@oguard/planner';
import { groupBy, unique } from '@oguard/util';
import type { Reports } from './reports.ts';

type File = ExperimentPlan['files'][number];

/** A function and those around it, from the inside out. */
function functionsAround({ functions }: ProbedFile, id: number | undefined): ProbedFunction[] {
  const chain: ProbedFunction[] = [];
  for (let each = functions.find((one) => one.id === id); each; each = functions.find((one) => one.id === each!.owner))
    chain.push(each);
  return chain;
}

export const namedAround = (file: ProbedFile, id: number | undefined): ProbedFunction | undefined =>
  functionsAround(file, id).find(({ name }) => name);

/** Code that was only moved or is excused is left out, and so is a branch that only throws, logs or leaves. */
export function unrunIn(file: File, plan: ExperimentPlan, reports: Reports, text: string): UnrunCode[] {
  const { path } = file;
  const texts = text.split('\n');
  const written = file.lines.filter(({ line }) => !file.moved.has(line));
  const byBlock = groupBy(
    written.flatMap(({ line, blocks }) => blocks.map((id) => ({ id, line }))),
    ({ id }) => String(id),
  );
  const linesOf = (blocks: Block[]): number[] =>
    unique(blocks.flatMap(({ id }) => byBlock.get(String(id))!.map(({ line }) => line))).toSorted((a, b) => a - b);
  const unseen = file.blocks.filter(({ id, isExcused }) => !isExcused && !reports.isSeen(id) && byBlock.has(String(id)));
  const describe = (what: UnrunCode['what'], blocks: Block[], names: (string | undefined)[], around?: number): UnrunCode => {
    const lines = linesOf(blocks);
    const nearest = nearestTest(file, plan, reports, around);
    return {
      path,
      what,
      names: unique(names.flatMap((name) => name ?? [])),
      lines,
      text: texts[lines[0]! - 1]!.trim(),
      nearest,
    };
  };

  if (!reports.isSeen(file.loaded) && !file.blocks.some(({ id }) => reports.isSeen(id))) {
    const inFunctions = unseen.filter(({ owner }) => owner !== undefined);
    const names = inFunctions.map(({ owner }) => functionsAround(file, owner).findLast(({ name }) => name)?.name);
    return inFunctions.length > 0 && plan.testable.has(path) ? [describe('file', unseen, names)] : [];
  }
  const outermostUnrun = ({ owner }: Block): ProbedFunction | undefined =>
    functionsAround(file, owner).findLast(({ id }) => !reports.isSeen(id));
  const groups = groupBy(unseen, (block) => {
    const whole = outermostUnrun(block);
    return whole?.name ? `function ${whole.id}` : `branch ${namedAround(file, whole ? whole.owner : block.owner)?.id}`;
  });
  return [...groups.values()].flatMap((blocks) => {
    const whole = outermostUnrun(blocks[0]);
    const working = blocks.filter(({ isMinor }) => !isMinor);
    // A function inside another is a handler or a helper of it, and no more than a branch.
    if (whole?.name && (whole.owner === undefined || working.length > 0))
      return describe('function', blocks, [whole.name], whole.owner);
    if (working.length === 0) return [];
    const around = whole ? whole.owner : working[0]!.owner;
    return describe('branch', working, [namedAround(file, around)?.name], around);
  });
}

function nearestTest(file: File, { suites }: ExperimentPlan, reports: Reports, around: number | undefined): TestName | undefined {
  const probes = [...functionsAround(file, around).map(({ id }) => id), ...file.blocks.map(({ id }) => id), file.loaded];
  const inTest = probes.find((id) => reports.testsRunning(id).some(({ name }) => name !== ''));
  const running = (inTest === undefined ? probes : [inTest]).flatMap((id) => reports.testsRunning(id));
  const check = suites.flatMap(({ checks }) => checks).find(({ covers }) => covers.includes(file.path));
  return running.find(({ name }) => name !== '') ?? running[0] ?? (check && { file: check.files[0]!, name: '' });
}
