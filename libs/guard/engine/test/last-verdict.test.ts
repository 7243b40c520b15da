import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lastVerdict } from '../src/operations/verdicts/last-verdict.ts';

test("an earlier release's verdict opens with its findings as they were stored", () => {
  const dir = mkdtempSync(join(tmpdir(), 'oguard-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const asked = { id: 'f1', next_action: 'A person was asked, and answers with: oguard approve 3f9a1c07be52' };
  const other = { id: 'f2', next_action: 'Undo it, or ask a person, who answers with: oguard approve f2' };
  writeFileSync(join(dir, 'verdict.json'), JSON.stringify({ schema_version: 1, violations: [asked, other] }));

  expect(lastVerdict({ store: { dir, history: { trace: () => undefined } } }).verdict).toEqual({
    schema_version: 1,
    violations: [asked, other],
    not_checked: [],
  });
});
