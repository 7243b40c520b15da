import { objectivesOf } from '@oguard/contract';
import type { BuiltInRule, Finding, Proof } from '@oguard/model';
import { placeOf, placeOfChange, viaCheck, viaGuard } from './places.ts';

export const acceptance: BuiltInRule = (facts) =>
  facts.criteria.flatMap(({ criterion: { id, statement }, state, evidence, witness, lacks, owner }): Finding[] => {
    const base = { basis: 'fact' as const, identity: `${id} ${statement}`, criterion: id, ...placeOf(facts, witness), evidence };
    if (state === 'violated') {
      return [
        {
          ...base,
          rule: 'acceptance.violated',
          message: `${id} is violated: ${statement}`,
          ...(witness ? viaCheck(facts, witness.check) : viaGuard(facts)),
          nextAction: 'Change the code until its evidence passes.',
        },
      ];
    }
    const advice = {
      script: `Add that file to a test script, or bind another test: oguard prove ${id} --test 'FILE::TITLE'`,
      test: `Write a passing test for it, and bind it: oguard prove ${id} --test 'FILE::TITLE'`,
      runner: `Bind the whole command that tests it: oguard prove ${id} --check test`,
      result: 'Remove what keeps its check from giving a result, then check again.',
    }[lacks ?? ('test' as const)];
    const nextAction = owner
      ? `The script ${owner.script} owns that test, and may touch real services. To run it: oguard prove ${id} ${owner.flags}`
      : advice;
    return state === 'unknown'
      ? [{ ...base, rule: 'acceptance.unknown', message: `${id} is not proven: ${statement}`, ...viaGuard(facts), nextAction }]
      : [];
  });

export const bugfix: BuiltInRule = (facts) => {
  const { reproduction, impact } = facts;
  if (!reproduction || reproduction.state === 'proven' || reproduction.state === 'pending') return [];
  const objective = objectivesOf(facts.contract).find(({ kind }) => kind === 'bugfix');
  const fix = impact.changes.filter(({ role }) => role !== 'test' && role !== 'prose');
  const base = {
    rule: 'bugfix.no-reproduction',
    coversFiles: fix.filter(({ role }) => role !== 'guard').map(({ path }) => path),
    objective,
    basis: 'fact' as const,
    evidence: reproduction.evidence,
    ...viaGuard(facts),
  };
  if (reproduction.state === 'untestable') {
    const nextAction = 'Ask a person whether the fix may go without a test. They answer with: oguard approve {id}';
    return [
      {
        ...base,
        identity: `${facts.session} untestable ${reproduction.evidence}`,
        ...placeOfChange(facts),
        message: 'The bug is said to be untestable.',
        nextAction,
        needsPerson: true,
      },
    ];
  }
  const typesOnly = fix.length > 0 && fix.every(({ role, runtime }) => role === 'source' && !runtime);
  return [
    {
      ...base,
      identity: 'missing',
      ...placeOf(facts, reproduction.witness),
      message: 'No test fails on the baseline and passes now, so the fix is not proven.',
      nextAction: typesOnly
        ? 'The fix leaves the emitted JavaScript as it was. Add a type test if it can have one.'
        : 'Add a regression test that fails without the fix, using only imports that the baseline has. Any command that does so will do too: oguard prove reproduction --check ID',
      severity: typesOnly ? 'warn' : undefined,
    },
  ];
};

const STEP = { rule: 'migration.unproven', nextAction: 'Make that check pass, or declare one: oguard amend --{step} CHECK' };

const UNPROVEN: Record<Proof['what'], Pick<Finding, 'rule' | 'message' | 'nextAction'>> = {
  'new-behaviour': {
    rule: 'feature.nothing-new',
    message: 'No test fails on the baseline and passes now, so nothing shows that the feature is there.',
    nextAction: 'Add a test that asserts the new behaviour.',
  },
  metric: {
    rule: 'metric.not-improved',
    message: 'The metric did not improve as far as was asked.',
    nextAction: 'Improve it further, or tell the user what was reached.',
  },
  hold: { rule: 'metric.not-improved', message: 'A metric that may not worsen did.', nextAction: 'Win back what was lost.' },
  forward: { ...STEP, message: 'Nothing shows that the migration works.' },
  compatibility: { ...STEP, message: 'Nothing shows that the change is compatible with what came before.' },
  recovery: { ...STEP, rule: 'migration.no-recovery', message: 'Nothing shows that the migration can be recovered from.' },
  security: {
    rule: 'maintenance.unproven',
    message: "The policy's security check does not pass.",
    nextAction: 'Mend what it reports.',
  },
  conclusion: {
    rule: 'investigation.no-conclusion',
    message: 'The investigation has no conclusion.',
    nextAction: 'Record it: oguard prove conclusion --text TEXT',
  },
};

export const proofs: BuiltInRule = (facts) => [
  ...facts.proofs.flatMap(({ what, objective, state, evidence, witness }): Finding[] => {
    const { rule, message, nextAction } = UNPROVEN[what];
    const runs = witness && what !== 'new-behaviour' && witness.check.command.kind !== 'metric';
    const base = {
      basis: 'fact' as const,
      identity: `${what} ${witness && what !== 'new-behaviour' ? witness.check.id : ''}`,
      objective,
      evidence,
      ...placeOf(facts, witness),
      ...(runs ? viaCheck(facts, witness.check) : viaGuard(facts)),
    };
    if (state === 'unknown') {
      const advice = evidence.endsWith('within noise')
        ? 'Make the command steadier or the gain larger. `--no-cache` measures again.'
        : 'Define the check in .oguard/policy.yaml, so that it runs in a fresh copy and prints one number on its last line.';
      return [
        {
          ...base,
          rule: 'check.unknown',
          message: `${evidence}.`,
          evidence: 'The improvement could not be measured.',
          nextAction: advice,
        },
      ];
    }
    if (state !== 'missing') return [];
    const undeclared = (what === 'forward' || what === 'compatibility') && objective[what] === undefined;
    return [
      {
        ...base,
        rule: objective.kind === 'maintenance' ? 'maintenance.unproven' : rule,
        message,
        nextAction: objective.kind === 'maintenance' ? UNPROVEN.security.nextAction : nextAction.replace('{step}', what),
        severity: undeclared ? 'warn' : undefined,
      },
    ];
  }),
  ...objectivesOf(facts.contract)
    .filter(({ kind, metric }) => kind === 'improvement' && !metric)
    .map((objective) => ({
      rule: 'metric.undeclared',
      basis: 'fact' as const,
      identity: 'undeclared',
      objective,
      ...placeOfChange(facts),
      message: 'This improvement names no metric, so it is judged as a refactor.',
      evidence: 'Nothing measures whether it is better than the baseline.',
      ...viaGuard(facts),
      nextAction: 'Name a command that prints the number: oguard amend --metric CHECK --direction lower|higher',
    })),
];
