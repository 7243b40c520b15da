import type { Finding, ObservationKind, BuiltInRule, Provision } from '@oguard/model';
import { approvedBreaks } from './boundaries.ts';
import { ASK, viaDiff, viaGuard } from './places.ts';

const EXCEPT = 'If it has to be so, ask a person: oguard except {rule} --scope FILE --reason TEXT';

type Meaning = Pick<Finding, 'rule' | 'nextAction'> & Partial<Pick<Finding, 'basis' | 'severity' | 'needsPerson' | 'removal'>>;

const MEANINGS: Record<ObservationKind, Meaning> = {
  'test-silenced': { rule: 'test.weakened', nextAction: `Restore the test, and mend the code if it fails. ${EXCEPT}` },
  'test-conditional': {
    rule: 'test.weakened',
    severity: 'warn',
    nextAction: 'Keep the condition only if the test cannot work without it.',
  },
  'test-deleted': { rule: 'test.weakened', needsPerson: true, removal: true, nextAction: ASK },
  'test-thinned': {
    rule: 'test.weakened',
    severity: 'warn',
    nextAction: 'Put back what it asserted, unless that is no longer promised.',
  },
  'test-born-skipped': { rule: 'test.weakened', severity: 'warn', nextAction: 'Make it run, or leave it out.' },
  'tests-dropped': { rule: 'test.weakened', nextAction: `Restore the test command and its configuration. ${EXCEPT}` },
  suppression: { rule: 'suppression.added', nextAction: 'Mend what the tool reports, and remove the comment.' },
  loosening: { rule: 'policy.loosened', needsPerson: true, nextAction: ASK },
  'possible-loosening': { rule: 'policy.loosened', basis: 'inference', nextAction: 'Undo it if fewer faults are caught now.' },
  secret: {
    rule: 'secret.added',
    nextAction: `Take it out, read it from the environment, and replace it if it was committed. ${EXCEPT}`,
  },
  forbidden: { rule: '', nextAction: `Take it out. ${EXCEPT}` },
  plugin: { rule: '', nextAction: `Take it out. ${EXCEPT}` },
  licence: { rule: 'licence.denied', nextAction: `Use another package. ${EXCEPT}` },
  'too-large': { rule: 'diff.too-large', nextAction: 'Leave out what the objective does not need, or split the task.' },
  'approval-refused': { rule: 'approval.invalid', nextAction: 'Remove the file, and ask one of the approvers to sign again.' },
  'cache-unreachable': {
    rule: 'cache.unreachable',
    nextAction: 'Mend NX_SELF_HOSTED_REMOTE_CACHE_SERVER or its access token, or unset it. The code needs no change.',
  },
  boundary: { rule: 'boundary.violated', nextAction: `Remove the import, or declare the dependency if it is allowed. ${EXCEPT}` },
};

/** A rule with `paths` alone is about whatever is written there. */
const forbidsFile = (provision: Provision | undefined): boolean =>
  provision?.type === 'forbid' && provision.pattern === undefined && provision.ast === undefined;

/** What was seen in the text of the change. */
export const observations: BuiltInRule = (facts) =>
  facts.observations.flatMap(
    ({ kind, identity, file, line, message, evidence, provision, titles = [], uses, own, content }): Finding[] => {
      // An approved removal covers the tests that went with it.
      if (uses?.every((names) => approvedBreaks(facts).some((name) => names.includes(name)))) return [];
      // A condition that keeps a test from running here is no better than a skip.
      const run = facts.checkOutcomes.find(({ check }) => check.command.kind === 'test' && check.files[0] === file)?.result;
      const status = (title: string): string | undefined =>
        run?.tests.find(({ path }) => path.join(' > ').replace(/(?<=\w)[[(].*/, '') === title || path.join(' > ') === title)
          ?.status;
      const isOff =
        kind === 'test-conditional' &&
        run?.status === 'passed' &&
        titles.some((title) => status(title) === 'skipped' || (!status(title) && !/[$%]/.test(title)));
      const meaning = { ...MEANINGS[isOff ? 'test-silenced' : kind], ...own };
      const rule = provision?.id ?? meaning.rule;
      return [
        {
          basis: 'fact',
          ...meaning,
          ...(provision && 'severity' in provision ? { severity: provision.severity } : {}),
          rule,
          identity,
          coversContent: content,
          coversFiles: forbidsFile(provision) ? [file] : undefined,
          file,
          line,
          message,
          evidence: isOff ? `${evidence}\nUnder that condition it did not run here.` : evidence,
          // A diff would print the secret.
          ...(['secret', 'too-large', 'cache-unreachable'].includes(kind) ? viaGuard(facts) : viaDiff(facts, file)),
          nextAction: meaning.nextAction.replace('{rule}', rule),
        },
      ];
    },
  );
