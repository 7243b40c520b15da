import { judgeCommand } from '@oguard/gate';
import { commandsIn } from '@oguard/shell';
import { expect, test } from 'vitest';

test('a command with a pattern that would match for hours is asked about, and is tried only once', () => {
  const text = `ls; v=${'a'.repeat(3000)}; echo \${v%%*a*a*a*a*a*b}`;
  expect([commandsIn(text), commandsIn(text)]).toMatchObject([[{ program: 'ls' }], []]);
  expect(judgeCommand(text, { cwd: '/w', home: '/h', root: '/w', protectedBranches: () => [] })?.reason).toContain('too long');
});
