// Says of each changed function whether it behaves as its other version does, by what the replays showed.
import { showDifference } from '@oguard/javascript';
import type { ChangedFunction, ComparedFunction, Incomparable, Replayed, ReplaySubject, ShownDifference } from '@oguard/model';
import type { ExperimentPlan, ExperimentSuite, PlannedReplay } from '@oguard/planner';
import type { ReviewedChange } from '../context.ts';
import type { Reports } from './reports.ts';

const REASONS: Record<Incomparable, string> = {
  uncalled: 'the nearest tests do not call it',
  unbuildable: 'its arguments, or the object that it is called on, cannot be rebuilt',
  unloadable: 'its module cannot be loaded outside the test runner',
  unsteady: 'its old version does not give the same answer twice',
  'acts-outside': 'it writes, starts a program, uses the network or reads outside the repository',
  renders: 'it gives markup, which is not rendered',
  'new-contract': 'its callers or its parameters changed with it',
  needless: 'it is used together with a function that differs',
  limit: 'it ran out of time or memory',
  'no-time': 'the budget was spent',
};

interface Tried extends Replayed {
  subject: ReplaySubject;
  suite: ExperimentSuite;
}

export function comparedIn(
  plan: ExperimentPlan,
  planned: PlannedReplay,
  reports: Reports,
  change: Pick<ReviewedChange, 'read'>,
): ComparedFunction[] {
  const { replay, changed } = planned;
  const all = [...reports.bySuite].flatMap(([suite, { replayed = [] }]) =>
    replayed.map((each): Tried => ({
      ...each,
      suite,
      subject: replay.subjects.find(({ callable }) => callable === each.callable)!,
    })),
  );
  const nameOf = ({ callable }: Tried): string => replay.callables[callable]!.name;
  const triedFor = (index: number): Tried[] => {
    const reaching = all.filter(({ subject }) => subject.reaches.includes(index));
    // What a private helper does matters only as far as its callers show it.
    const isShown = reaching.some(({ subject, entered }) => !subject.passedOn && entered?.includes(index));
    return reaching.filter(({ subject }) => !isShown || !subject.passedOn);
  };

  // A difference is put down to one function. A caller that reaches that function may only share it.
  const blamed = new Map<number, Tried>();
  const differing = all.filter(
    (each) => each.counterexample && each.subject.reaches.some((index) => triedFor(index).includes(each)),
  );
  for (const each of differing.toSorted((a, b) => a.subject.reaches.length - b.subject.reaches.length)) {
    const reaches = each.entered?.length ? each.entered : each.subject.reaches;
    const { steps, difference } = each.counterexample!;
    const method = reaches.find((index) => changed[index]!.name === `${nameOf(each)}.${steps[difference.step]!.name}`);
    if (!reaches.some((index) => blamed.has(index))) blamed.set(method ?? reaches[0]!, each);
  }

  function shown({ callable, counterexample, suite }: Tried): ShownDifference {
    const { command, suite: described } = suite.checks[0]!;
    const path = counterexample!.testFile;
    const neighbour = { tool: command.tool, path, text: change.read(path) };
    return showDifference({ ...replay, aliases: described?.aliases ?? [] }, callable, counterexample!, neighbour);
  }

  function whyNot({ path }: ChangedFunction, index: number, tried: Tried[]): string {
    const obstacles = tried.flatMap(({ obstacle }) => obstacle ?? []);
    const [trouble] = plan.suites.flatMap((suite) => reports.troubles.get(suite) ?? []);
    if (tried.some(({ counterexample }) => counterexample)) return REASONS.needless;
    if (tried.some(({ obstacle }) => !obstacle) && obstacles.every((each) => each === 'uncalled'))
      return 'no input that was tried gets to it';
    if (obstacles.length > 0) return REASONS[obstacles.find((each) => each !== 'uncalled') ?? 'uncalled'];
    if (!replay.subjects.some(({ reaches }) => reaches.includes(index))) return 'no function that both versions have uses it';
    if (plan.suites.length > 0) return trouble ?? 'its tests have not been recorded';
    return plan.hidden.get(path) ?? 'no test reaches it';
  }

  return changed.map((each, index): ComparedFunction => {
    const [tried, guilty] = [triedFor(index), blamed.get(index)];
    const compared = guilty
      ? [guilty]
      : tried.filter(({ obstacle, counterexample, entered }) => !obstacle && !counterexample && entered?.includes(index));
    if (compared.length === 0)
      return { ...each, state: 'not_compared', inputs: 0, through: [], reason: whyNot(each, index, tried) };
    return {
      ...each,
      state: guilty ? 'differs' : 'same',
      inputs: compared.reduce((sum, { inputs }) => sum + inputs, 0),
      through: compared.map(nameOf).filter((name) => name !== each.name && !each.name.startsWith(`${name}.`)),
      shown: guilty && shown(guilty),
    };
  });
}
