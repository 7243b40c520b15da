import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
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

test("with no path to the rollout, a turn's sandbox is found by its conversation", async () => {
  const home = mkdtempSync(join(tmpdir(), 'og-test-'));
  vi.stubEnv('CODEX_HOME', home);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  const turn = { type: 'turn_context', payload: { sandbox_policy: { type: 'danger-full-access' } } };
  mkdirSync(join(home, 'sessions/01'), { recursive: true });
  writeFileSync(join(home, 'sessions/01/rollout-noon-free.jsonl'), `${JSON.stringify(turn)}\n`);
  expect(await codex.sandboxOf({ conversationId: 'free' }, home)).toBeUndefined();
  expect(await codex.sandboxOf({ conversationId: 'other' }, home)).toMatchObject({ network: false });
});
