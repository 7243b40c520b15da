import type { Crutch, TextBreak, WeakProof } from '@oguard/model';
import { breakText, clip, listed, shortCode } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD, type Finding } from '../finding.ts';
import { BLOCKS_IN_FINAL, defineRule } from '../rule.ts';

export const testVacuous = defineRule({
  id: 'test.vacuous',
  severity: { ...BLOCKS_IN_FINAL, varies: true },
  meaning: 'A test that is offered as proof passes when the changed code is broken.',
  setOffBy: ['criterion'],
  asksForTest: true,
  on: {
    taskProof: ({ weakProofs }: Facts<'weakProofs'>) => weakProofs.map(findingFor),
  },
});

type Wording = Pick<Finding, 'message' | 'evidence' | 'nextAction'>;

function findingFor(proof: WeakProof): Finding {
  const { weakness, isVacuous, test, criteria, objective, crutch } = proof;
  const subject = `The test "${clip(test.name, 100)}"`;
  const wording = crutch ? aboutCrutch(subject, crutch) : aboutBreaks(subject, proof);
  const owed = criteria.length > 0 ? listed(criteria) : 'the feature';
  return {
    ...wording,
    message: isVacuous ? `${wording.message}, so it does not prove ${owed}.` : `${wording.message}.`,
    identity: `${test.file} ${test.name} ${crutch?.kind ?? (isVacuous ? 'vacuous' : 'weak')}`,
    file: test.file,
    line: test.line ?? 1,
    reproduce: VIA_GUARD,
    coversFiles: [test.file],
    severity: isVacuous ? undefined : 'warn',
    // That the criterion is about new behaviour is only read from its words.
    basis: weakness === 'old' ? 'inference' : 'fact',
    criterion: criteria[0],
    objective,
  };
}

function aboutBreaks(
  subject: string,
  { weakness, criteria, unnoticed, missed, assertsTypesOnly, runsChange }: WeakProof,
): Wording {
  if (weakness === 'copy')
    return {
      message: `${subject} is a copy of another criterion's test, yet ${listed(criteria)} rests on it`,
      evidence: 'The two give the same inputs and expect the same results.',
      nextAction: `Give it an input and an assertion that show ${listed(criteria)}.`,
    };
  if (weakness === 'needs-no-error')
    return {
      message: `${subject} passes when nothing is thrown`,
      evidence: 'All its assertions stand where the error is caught.',
      nextAction: 'Assert that the call throws or rejects, with toThrow, rejects or assert.throws.',
    };
  if (weakness === 'loose')
    return {
      message: `${subject} would pass with a wrong result`,
      evidence: 'It asserts only that there is a result, or that it has some type or size.',
      nextAction: `Assert the exact result that ${listed(criteria)} asks for.`,
    };
  if (weakness === 'shared')
    return {
      message: `${subject} has too few assertions for ${listed(criteria)}`,
      evidence: 'Some of its assertions repeat another, or ask only that there is a result of some type.',
      nextAction: 'Give each criterion an input and an assertion of its own.',
    };
  if (weakness === 'empty')
    return {
      message: `${subject} would pass if ${missed!.name} only returned an empty list`,
      evidence: `No test gets anything else from ${missed!.path}:${missed!.line}.`,
      nextAction: `Give ${missed!.name} an input for which the list has items, and assert them.`,
    };
  if (weakness === 'old' && runsChange)
    return {
      message: `${subject} passes without the change, yet ${listed(criteria)} rests on it`,
      evidence: 'The test is as it was, and the criterion does not say that old behaviour is kept.',
      nextAction: `Write a test that fails without the change, or bind one: oguard prove ${criteria[0]} --test 'FILE::TITLE'`,
    };
  const code = missed?.name ?? 'the changed code';
  const target = unnoticed?.within ?? code;
  const isOfTypes = !unnoticed && assertsTypesOnly;
  const evidence = unnoticed
    ? `It still passes after ${tried(unnoticed)} at ${unnoticed.path}:${unnoticed.line}.`
    : isOfTypes
      ? `It asserts only the type of what ${code} gives.`
      : `It never runs ${code} at ${missed!.path}:${missed!.line}.`;
  const assertResult =
    unnoticed || isOfTypes
      ? `Assert the exact result or effect of ${target} in that test`
      : `Call ${code} in that test, and assert the exact result`;
  const rebind = criteria.length > 0 ? `, or bind a test that does: oguard prove ${criteria[0]} --test 'FILE::TITLE'` : '.';
  const messages = {
    apart: `${subject} does not run the changed code`,
    blind: `${subject} passes however the changed code is broken`,
    'gone-only': `${subject} notices only that the code is gone, and not that it is wrong`,
    'crash-only': `${subject} notices only that the code crashes, and not that it is wrong`,
    old: `${subject} passes without the change and does not run it, yet ${listed(criteria)} rests on it`,
    unpinned: 'No test notices any break in the lines of this feature',
    crutch: subject,
  };
  const nextAction =
    weakness === 'old' ? `Write a test that calls ${code} and asserts the result${rebind}` : assertResult + rebind;
  return { message: messages[weakness], evidence, nextAction };
}

function tried(each: TextBreak): string {
  if (!each.inPlainText) return each.kind === 'body' ? `emptying ${each.within ?? 'the function'}` : breakText(each);
  return `starting ${each.within} with ${shortCode(each.replacement)}`;
}

function aboutCrutch(subject: string, { kind, path, line, text }: Crutch): Wording {
  const [need, nextAction] = {
    retry: ['its new retries', 'Remove the retries, and mend what makes the test fail now and then.'],
    sleep: [
      'its new sleep',
      'Wait for the result itself, or use a fake clock. If the code returns before its work is done, mend that.',
    ],
  }[kind];
  return {
    message: `${subject} passes only with ${need}`,
    evidence: `It fails without the ${kind} at ${path}:${line}: ${shortCode(text)}`,
    nextAction: nextAction!,
  };
}
