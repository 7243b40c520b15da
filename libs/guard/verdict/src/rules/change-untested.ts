import type { UnrunCode } from '@oguard/model';
import { clip, counted, listed } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import type { Finding } from '../finding.ts';
import { defineRule, WARNS_IN_FINAL } from '../rule.ts';
import { besideTest } from '../shared/nearest-test.ts';

export const changeUntested = defineRule({
  id: 'change.untested',
  severity: WARNS_IN_FINAL,
  meaning: 'No test runs a changed function, or a changed branch that does more than throw or log.',
  asksForTest: true,
  on: {
    change: ({ lineProof, observations }: Facts<'lineProof' | 'observations'>) => {
      // A file that nothing uses is to be wired in or removed first, which `change.unused` says.
      const isLeftOver = ({ path, what }: UnrunCode): boolean =>
        what === 'file' && observations.some(({ kind, file }) => file === path && (kind === 'unused' || kind === 'stray'));
      const unrun = (lineProof?.unrun ?? []).filter((each) => !isLeftOver(each));
      return unrun.toSorted((a, b) => b.lines.length - a.lines.length).map(findingFor);
    },
  },
});

function findingFor({ path, what, names, lines, text, nearest }: UnrunCode): Finding {
  const subject = names.length > 0 ? listed(names, 3) : path;
  const messages = {
    file: `No test runs ${subject}: none loads the file.`,
    function: `No test runs ${subject}.`,
    branch: `No test takes a changed branch of ${subject}.`,
  };
  return {
    identity: `${path} ${what} ${what === 'file' ? '' : subject}`,
    file: path,
    line: lines[0]!,
    message: messages[what],
    evidence: `${counted(lines.length, 'changed line')} never ran, from: ${clip(text, 100)}`,
    reproduce: { via: 'line', path, line: lines[0]! },
    nextAction: `Add a test that ${what === 'branch' ? 'gets there' : 'calls it'} and asserts the result${besideTest(nearest)}.`,
  };
}
