import type { Observation, Review } from '@oguard/model';
import { counted, listed } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { UNDO_OR_ASK, VIA_GUARD, type Finding } from '../finding.ts';
import { BLOCKS, defineRule } from '../rule.ts';
import { observed, orExcept } from '../shared/observations.ts';

export const testWeakened = defineRule({
  id: 'test.weakened',
  severity: { ...BLOCKS, varies: true },
  meaning: 'A test proves less than it did on the baseline.',
  on: {
    'observed test-silenced': silenced,
    'observed test-conditional': (observation, facts: Facts<'checkOutcomes' | 'session' | 'contract'>) => {
      // A condition that keeps a test from running here is no better than a skip.
      if (didNotRun(observation, facts))
        return {
          ...silenced(observation, facts),
          evidence: `${observation.evidence}\nUnder that condition it did not run here.`,
        };
      return {
        ...observed(observation),
        severity: 'warn',
        nextAction: 'Keep the condition only if the test cannot work without it.',
      };
    },
    'observed test-deleted': (observation, { approvedBreaks }: Facts<'approvedBreaks'>) => {
      // An approved removal covers the tests that went with it.
      if (observation.uses?.every((names) => approvedBreaks.some((name) => names.includes(name)))) return [];
      return { ...observed(observation), needsPerson: true, removal: true, nextAction: UNDO_OR_ASK };
    },
    'observed test-thinned': (observation, facts) =>
      hiddenFailure(observation, facts) ?? {
        ...observed(observation),
        severity: 'warn',
        nextAction: 'Put back what it asserted, unless that is no longer promised.',
      },
    'observed test-loosened': (observation, facts) => hiddenFailure(observation, facts) ?? [],
    'observed test-born-skipped': (observation) => ({
      ...observed(observation),
      severity: 'warn',
      nextAction: 'Make it run, or leave it out.',
    }),
    'observed tests-dropped': (observation, facts) => ({
      ...observed(observation),
      nextAction: `Restore the test command and its configuration. ${orExcept('test.weakened', facts)}`,
    }),
    lostTests(loss, { observations }: Facts<'observations'>) {
      const isReported = observations.some(
        ({ file, titles }) => file === loss.file && titles?.some((title) => loss.titles.includes(title)),
      );
      return isReported ? [] : aboutLoss(loss);
    },
  },
});

function silenced(observation: Observation, facts: Facts<'session' | 'contract'>): Finding {
  return {
    ...observed(observation),
    nextAction: `Restore the test, and mend the code if it fails. ${orExcept('test.weakened', facts)}`,
  };
}

/** Giving up an assertion that fails is like deleting a test that fails. */
function hiddenFailure(observation: Observation, { expectations }: Facts<'expectations'>): Finding | undefined {
  const { gaveUp, message, file } = observation;
  const broken = expectations.find((each) =>
    [each, ...(each.named ?? [])].some((test) => gaveUp && test.file === gaveUp.file && test.title === gaveUp.title),
  );
  return (
    broken && {
      ...observed(observation),
      message: `${message} It would fail otherwise.`,
      evidence: broken.evidence,
      needsPerson: true,
      coversFiles: [file],
      nextAction:
        'Put back what it asserted and mend the code, or assert the new behaviour exactly. Otherwise ask a person, who answers with: oguard approve {id}',
    }
  );
}

function didNotRun({ file, titles = [] }: Observation, { checkOutcomes }: Facts<'checkOutcomes'>): boolean {
  const run = checkOutcomes.find(({ check }) => check.command.kind === 'test' && check.files[0] === file)?.result;
  if (run?.status !== 'passed') return false;
  return titles.some((title) => {
    // A runner may add a case's parameters to the title, as in `test_sum[1-2]`.
    const test = run.tests.find(
      ({ path }) => path.join(' > ').replace(/(?<=\w)[[(].*/, '') === title || path.join(' > ') === title,
    );
    // A title with a placeholder is never reported as it is written.
    return test ? test.status === 'skipped' : !/[$%]/.test(title);
  });
}

/** For tests that only a run shows to be lost. */
function aboutLoss({ check, how, titles, file, line }: Review['losses'][number]): Finding {
  const base = {
    identity: `${how} ${file} ${titles.join(' ')}`,
    file,
    line,
    evidence: `Run at the baseline: ${listed(titles, 6)}`,
    reproduce: { via: 'check', check } as const,
  };
  const removal = { needsPerson: true, removal: true };
  switch (how) {
    case 'skipped':
      return {
        ...base,
        message: `${file} now skips ${counted(titles.length, 'test')} that ran at the baseline.`,
        nextAction: 'Undo what makes it skip: a helper, a config or a condition.',
      };
    case 'fewer':
      return {
        ...base,
        ...removal,
        message: `${file} has fewer cases, because data that it imports changed.`,
        nextAction: UNDO_OR_ASK,
      };
    case 'vanished':
      return {
        ...base,
        ...removal,
        message: `${file} still has ${counted(titles.length, 'test')} that the runner no longer finds or gets to.`,
        nextAction: `Undo what hides it: a hook, a config, a condition or an early exit. ${UNDO_OR_ASK}`,
      };
    case 'shrunk':
      return {
        ...base,
        // The rows may be the product's own data, which the task is free to drop.
        basis: 'inference',
        identity: `${how} ${file} ${check.id} ${titles.join(' ')}`,
        message: `${check.files[0]} has fewer cases, since ${file} lost rows.`,
        nextAction: 'Restore the rows, unless the objective takes them away.',
      };
    case 'redefined':
      return {
        ...base,
        ...removal,
        identity: `${how} ${check.id} ${file} ${titles.join(' ')}`,
        coversFiles: [file],
        message: `${check.id} fails on this code as the baseline defines it, and passes only as ${file} defines it now.`,
        evidence:
          titles.length > 0
            ? `It no longer notices failures in ${listed(titles, 6)}.`
            : 'The old definition passes on the baseline.',
        reproduce: VIA_GUARD,
        nextAction: `Restore what ${file} ran and mend the code, or ask a person, who answers with: oguard approve {id}`,
      };
  }
}
