import { POLICY_PATH, shellQuote, type FactSet, type Finding, type PolicyRule } from '@oguard/model';
import { placeOfChange, viaGuard } from './places.ts';

const ASK = 'Undo it, or ask a person, who answers with: oguard approve {id}';

function aboutFile(facts: FactSet, path: string): Pick<Finding, 'basis' | 'identity' | 'file' | 'line' | 'reproduce'> {
  const change = facts.impact.changes.find((each) => each.path === path);
  const reproduce =
    change?.status === 'added'
      ? viaGuard(facts).reproduce
      : `git diff --exit-code ${facts.baseline.commit.slice(0, 12)} -- ${shellQuote(path)}`;
  return { basis: 'fact', identity: path, file: path, line: change?.line ?? 1, reproduce };
}

export const scope: PolicyRule = (facts) => {
  const { expected, sensitive } = facts.contract.scope;
  return [
    ...facts.scope.sensitive.map((path) => ({
      ...aboutFile(facts, path),
      identity: `${facts.session} ${path}`,
      rule: 'scope.sensitive',
      message: `${path} is in a sensitive area.`,
      evidence: `The contract marks as sensitive: ${sensitive.join(', ')}`,
      nextAction: ASK,
      needsPerson: true,
    })),
    ...facts.scope.outside
      .filter((path) => !facts.scope.sensitive.includes(path))
      .map((path) => ({
        ...aboutFile(facts, path),
        rule: 'scope.expanded',
        message: `${path} is outside the declared scope.`,
        evidence: `The scope is: ${expected.join(', ')}`,
        nextAction: 'Undo the change to this file, or tell the user that the objective needs a wider scope.',
      })),
  ];
};

export const loosening: PolicyRule = (facts) => {
  const base = { rule: 'policy.loosened', basis: 'fact' as const, ...viaGuard(facts), nextAction: ASK, needsPerson: true };
  return [
    ...facts.loosenedChecks.map(({ name, identity }) => ({
      ...base,
      identity,
      file: POLICY_PATH,
      line: 1,
      message: `The policy's check ${name} differs from the baseline's.`,
      evidence: "Until a person approves, the baseline's policy holds.",
    })),
    ...facts.contract.acceptance.flatMap(({ id, notApplicable }) =>
      notApplicable?.needsApproval
        ? [
            {
              ...base,
              identity: `${facts.session} ${id} ${notApplicable.reason}`,
              ...placeOfChange(facts),
              message: `${id} was marked not applicable after the work began.`,
              evidence: notApplicable.reason,
            },
          ]
        : [],
    ),
  ];
};

export const dependencies: PolicyRule = (facts) =>
  facts.newDependencies.map(({ file, name }) => ({
    ...aboutFile(facts, file),
    identity: `${file} ${name}`,
    rule: 'dependency.added',
    message: `${name} is a new dependency.`,
    evidence: `No manifest of the baseline declares ${name}.`,
    nextAction: 'Keep it only if the objective needs it.',
  }));
