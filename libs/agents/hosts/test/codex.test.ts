import { expect, test } from 'vitest';
import { codex } from '../src/codex/host.ts';

test('a refusal carries any context in its reason', () => {
  const reply = { gate: { decision: 'deny', reason: 'No.' }, context: 'Also this.' } as const;
  expect(codex.render(reply, { hook_event_name: 'PreToolUse' })).toEqual({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: 'No.\nAlso this.' },
  });
});
