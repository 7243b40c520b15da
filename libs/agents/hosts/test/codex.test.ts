import { expect, test } from 'vitest';
import { codex } from '../src/codex/host.ts';

test('a refusal carries any context in its reason', () => {
  const reply = { gate: { decision: 'deny', reason: 'No.' }, context: 'Also this.' } as const;
  expect(codex.render(reply, { hook_event_name: 'PreToolUse' })).toEqual({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: 'No.\nAlso this.' },
  });
});

test('a patch is an edit, and its text is no command', () => {
  const command = '*** Begin Patch\n*** Add File: a.sh\n+x\ngit reset --hard\n*** End Patch';
  const { tool } = codex.parse({ hook_event_name: 'PreToolUse', tool_name: 'apply_patch', tool_input: { command } });
  expect(tool).toEqual({ kind: 'edit', name: 'apply_patch', path: 'a.sh' });
});
