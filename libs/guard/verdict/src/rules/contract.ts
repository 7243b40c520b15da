import { isOnly, restartIdentity } from '@oguard/contract';
import type { BuiltInRule, FactSet, Finding } from '@oguard/model';
import { listed } from '@oguard/util';
import { ASK, placeOfChange, viaDiff, viaGuard } from './places.ts';

function aboutFile(
  facts: FactSet,
  path: string,
): Pick<Finding, 'basis' | 'identity' | 'file' | 'line' | 'reproduce' | 'coversFiles'> {
  const change = facts.impact.changes.find((each) => each.path === path);
  return { basis: 'fact', identity: path, coversFiles: [path], file: path, line: change?.line ?? 1, ...viaDiff(facts, path) };
}

export const scope: BuiltInRule = (facts) => {
  const { expected, sensitive } = facts.contract.scope;
  const owned = (path: string): string =>
    facts.ownersOf(path).length > 0 ? `\nThe file belongs to ${listed(facts.ownersOf(path))}.` : '';
  const others = (paths: string[]): string[] => paths.filter((path) => !facts.scope.sensitive.includes(path));
  return [
    ...facts.scope.sensitive.map((path) => ({
      ...aboutFile(facts, path),
      identity: `${facts.session} ${path}`,
      rule: 'scope.sensitive',
      message: `${path} is in a sensitive area.`,
      evidence: `The contract marks as sensitive: ${sensitive.join(', ')}${owned(path)}`,
      nextAction: ASK,
      needsPerson: true,
    })),
    ...others(facts.scope.outside).map((path) => ({
      ...aboutFile(facts, path),
      rule: 'scope.expanded',
      message: `${path} is outside the declared scope.`,
      evidence: `The scope is: ${expected.join(', ')}${owned(path)}`,
      nextAction: 'Undo the change to this file, or ask for a wider scope: oguard amend --scope GLOB --reason TEXT',
    })),
    // Outside a declared scope, a file is reported once, as an expansion.
    ...others(facts.scope.unrelated)
      .filter((path) => !facts.scope.outside.includes(path))
      .map((path) => ({
        ...aboutFile(facts, path),
        basis: 'inference' as const,
        rule: 'scope.unrelated',
        message: `${path} seems unrelated to the goal.`,
        evidence: `The goal's words suggest ${expected.join(', ')}, and no import links this file with that.`,
        nextAction: 'Undo it if the goal does not need it. Otherwise state the scope: oguard amend --scope GLOB',
      })),
  ];
};

/** Ways in which the agent loosened its own contract after the work began. */
export const loosening: BuiltInRule = (facts) => {
  const base = {
    rule: 'policy.loosened',
    basis: 'fact' as const,
    ...placeOfChange(facts),
    ...viaGuard(facts),
    nextAction: ASK,
    needsPerson: true,
  };
  const { acceptance, loosenedByRestart = [] } = facts.contract;
  const waivers = acceptance.flatMap(({ id, statement, notApplicable }) =>
    notApplicable?.needsApproval ? [{ id, statement, reason: notApplicable.reason }] : [],
  );
  return [
    ...waivers.map(({ id, statement, reason }) => ({
      ...base,
      identity: `${facts.session} ${id} ${reason}`,
      coversContent: statement,
      message: `${id} was marked not applicable after the work began.`,
      evidence: reason,
    })),
    ...facts.requests
      .filter((request) => 'amendment' in request && request.decision === undefined)
      .map(({ identity, summary }) => ({
        ...base,
        identity,
        message: `An amendment waits for a person: ${summary}`,
        evidence: 'It loosens the contract after the work began. Until it is approved, the contract holds as it was.',
        nextAction: 'Ask a person, who answers with: oguard approve {id}. To take it back: oguard amend --withdraw {id}',
      })),
    ...(loosenedByRestart.length > 0
      ? [
          {
            ...base,
            identity: restartIdentity(facts.session, facts.contract),
            message: 'The same goal was started again with a looser contract, after the work began.',
            evidence: `Starting again would: ${loosenedByRestart.join('; ')}`,
            nextAction:
              'Start again with the earlier terms and --baseline, or ask a person, who answers with: oguard approve {id}',
          },
        ]
      : []),
  ];
};

export const dependencies: BuiltInRule = (facts) =>
  facts.newDependencies.map(({ file, name, line }) => ({
    ...aboutFile(facts, file),
    line,
    identity: `${file} ${name}`,
    coversFiles: undefined,
    rule: 'dependency.added',
    message: `${name} is a new dependency.`,
    evidence: `No manifest of the baseline declares ${name}.`,
    nextAction: 'Keep it only if the objective needs it.',
  }));

/** Files that an investigation may leave behind. */
const FINDINGS =
  /^(?!(.*\/)?(src|lib|app|migrations)\/).*\.(txt|log|csv|tsv|jsonl?|png|svg|html|cpuprofile|heapsnapshot|sh|py|ipynb)$/;

/** Changes that the kind of task does not allow for. */
export const kinds: BuiltInRule = (facts) => {
  const { contract, impact } = facts;
  if (isOnly(contract, 'investigation')) {
    return impact.changes
      .filter(
        ({ path, role, status, production }) =>
          production ||
          role === 'lockfile' ||
          (role === 'unplaced' &&
            !facts.isTestSide(path) &&
            !(status === 'added' && FINDINGS.test(path) && !/(package|config)\.json$/.test(path))),
      )
      .map(({ path }) => ({
        ...aboutFile(facts, path),
        rule: 'investigation.production-change',
        objective: contract,
        message: `An investigation changed ${path}.`,
        evidence: 'It may add tests, notes and scratch scripts, but leaves production code and its configuration as they are.',
        nextAction:
          'Undo it, and put the proposal in the conclusion. To make the change, ask for another kind: oguard amend --kind KIND --reason TEXT',
      }));
  }
  const logic = impact.changes.filter(({ production, runtime }) => production && runtime).map(({ path }) => path);
  if (isOnly(contract, 'maintenance') && logic.length > 0) {
    return [
      {
        ...aboutFile(facts, logic[0]!),
        identity: 'logic',
        coversFiles: logic,
        rule: 'kind.mismatch',
        objective: contract,
        message: 'This maintenance changes production logic.',
        evidence: `The emitted JavaScript differs in ${listed(logic)}.`,
        nextAction: 'Keep it if the upkeep forces it. Otherwise make it a task of its own.',
      },
    ];
  }
  if (!isOnly(contract, 'discovery') || impact.highImpact === undefined) return [];
  return [
    {
      rule: 'discovery.high-impact',
      basis: 'inference',
      identity: 'high-impact',
      ...placeOfChange(facts, logic),
      ...viaGuard(facts),
      message: 'This change has a high impact, and no kind of task was declared for it.',
      evidence: `It counts as high because ${impact.highImpact}.`,
      nextAction: facts.session
        ? 'Declare the kind: oguard amend --kind KIND'
        : 'Declare the objective: oguard start --goal TEXT --kind KIND',
    },
  ];
};
