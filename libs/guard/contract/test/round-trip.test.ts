import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { decodeText } from '@oguard/os';
import { POLICY_PATH } from '@oguard/util';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { awkwardText as text, cases, commented, saving, scratch, someCase } from '../../../../tests/support/random-input.ts';
import { BUILT_IN_RULES } from '../../../../tests/support/rules.ts';
import { contractText, readContract } from '../src/contracts.ts';
import { TASK_KINDS } from '../src/objectives.ts';
import { readPolicy } from '../src/policy/read.ts';

const dir = scratch();
const words = text.map((inner) => inner.trim()).filter(Boolean);

async function contractIn(content) {
  writeFileSync(join(dir, 'c.yaml'), content);
  return (await readContract(join(dir, 'c.yaml'), 'c.yaml')).contract;
}

test('a saved contract reads back as it was, however it is then stored', async () => {
  const list = (item) => fc.array(item, { maxLength: 3 });
  const requirement = fc.oneof(fc.record({ test: words }), fc.record({ check: words }));
  const contracts = fc.record({
    kind: fc.constantFrom(...TASK_KINDS),
    goal: words,
    acceptance: list(fc.record({ statement: words, require: list(requirement) })).map((all) =>
      all.map((criterion, index) => ({ id: `0${index}`, ...criterion })),
    ),
    constraints: list(words),
    scope: fc.record({ expected: list(words), sensitive: list(words) }),
    invariants: list(fc.record({ id: words, check: words })),
  });
  await fc.assert(
    fc.asyncProperty(contracts, saving, async (contract, save) => {
      const saved = await contractText({ id: 's', contract, original: contract, baseline: { commit: '0123456' } });
      expect(await contractIn(save(saved))).toEqual(contract);
    }),
    cases(100),
  );
});

test('a policy means the same in YAML or commented JSON, in any letter case, and with one item for a list', async () => {
  const provisionsIn = async (written) =>
    (await readPolicy(written, POLICY_PATH, BUILT_IN_RULES)).map(({ from: _from, ...terms }) => terms);
  const policy = ({ severity, when, serial, paths, list }) => ({
    version: 1,
    checks: { db: { command: 'a // b', when, serial } },
    forbid: list({ id: 'frozen', paths, severity }),
    protected_branches: list('main'),
  });
  const clean = policy({ severity: 'warn', when: 'final', serial: true, paths: ['a/**', 'b/*.{c, h}'], list: (item) => [item] });
  const typed = fc.record({
    severity: someCase('warn'),
    when: someCase('final'),
    serial: fc.oneof(fc.constant(true), someCase('true'), someCase('yes')),
    paths: fc.constantFrom(clean.forbid[0].paths, 'a/**, b/*.{c, h}', 'a/**\nb/*.{c, h}\n'),
    list: fc.constantFrom(
      (item) => item,
      (item) => [item],
    ),
  });
  const written = typed.map(policy).chain((value) => fc.oneof(commented(value), fc.constant(stringify(value))));
  const expected = await provisionsIn(stringify(clean));
  await fc.assert(
    fc.asyncProperty(written, saving, async (content, save) => {
      expect(await provisionsIn(decodeText(save(content)))).toEqual(expected);
    }),
    cases(150),
  );
});
