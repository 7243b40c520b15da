// JSON, YAML, contracts, policies, directives and schema references.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { contractText, readContract, TASK_KINDS } from '@oguard/contract';
import { decodeText, parseLenientJson } from '@oguard/os';
import { readDirective } from '@oguard/promises';
import { lineFinder, parseJsonDocument, parseYaml, POLICY_PATH } from '@oguard/util';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { compare } from '../../libs/guard/compat/test/schemas/support.ts';
import { readPolicy } from '../../libs/guard/contract/src/policy/read.ts';
import { splitBlocks } from '../../libs/guard/promises/src/making/prose.ts';
import { cases, commented, madeOf, saving, scratch, someCase } from './support.ts';

const dir = scratch();
const AWKWARD = [
  'a',
  'é',
  '日',
  ' ',
  '"',
  "'",
  '\\',
  '//',
  '/*',
  '*/',
  ',]',
  ': ',
  '#',
  '*',
  '!',
  '0123',
  '1e3',
  'null',
  '\n',
  '{',
  '- ',
];
const text = madeOf(AWKWARD);
const words = text.map((inner) => inner.trim()).filter(Boolean);
const { value: json } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(text, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const withText = (values, write) => values.chain((value) => fc.tuple(fc.constant(value), write(value)));

test('comments and trailing commas change no JSON value', () => {
  fc.assert(
    fc.property(withText(json, commented), ([value, written]) => {
      expect(parseLenientJson(written)).toEqual(value);
      expect(parseJsonDocument(written, true)).toMatchObject({ value });
    }),
    cases(300),
  );
});

test('YAML, with its aliases and merges, has the value that the library gives it', () => {
  fc.assert(
    fc.property(json, json, fc.constantFrom('block', 'flow'), (shared, own, collectionStyle) => {
      const written = stringify({ a: [shared, { own }], b: shared }, { collectionStyle });
      const merging = `base: &base ${JSON.stringify({ shared, own: 1 })}\nuser:\n  own: ${JSON.stringify(own)}\n  <<: *base\n`;
      for (const each of [written, merging]) expect(parseYaml(each).value).toEqual(parse(each, { merge: true }));
    }),
    cases(150),
  );
});

test('a key is found on its own line, in either format', () => {
  fc.assert(
    fc.property(json, json, (before, after) => {
      const value = { before, outer: [after, { wanted: 1 }], after };
      for (const [written, read] of [
        [stringify(value), parseYaml],
        [JSON.stringify(value, null, 1), parseJsonDocument],
      ]) {
        const line = lineFinder(written)(read(written, false).offsetOf(['outer', '1', 'wanted']));
        expect(line).toBe(written.split('\n').findIndex((each) => each.includes('wanted')) + 1);
      }
    }),
    cases(100),
  );
});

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
  const provisionsIn = async (written) => (await readPolicy(written, POLICY_PATH)).map(({ from: _from, ...terms }) => terms);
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

const directiveOf = ({ kind, blocking, predicate, tool, list, claim }) => ({
  version: 1,
  kind,
  claim,
  evidence: { tool, command: 'npm Test' },
  accept: list({ predicate, text: claim }),
  blocking,
});

test('a directive means the same with comments, in any letter case, and with one predicate for a list', () => {
  const clean = { kind: 'test', blocking: 'completion', predicate: 'output_contains', tool: 'shell' };
  const typed = fc.record({
    ...Object.fromEntries(Object.entries(clean).map(([key, word]) => [key, someCase(word)])),
    claim: words,
    list: fc.constantFrom(
      (item) => item,
      (item) => [item],
    ),
  });
  fc.assert(
    fc.property(withText(typed.map(directiveOf), commented), saving, ([{ claim }, written], save) => {
      expect(readDirective(decodeText(save(written)))).toEqual({
        directive: directiveOf({ ...clean, claim, list: (item) => [item] }),
      });
    }),
    cases(150),
  );
});

test('only tagged blocks that stand outside any other are directives', () => {
  const fence = fc.constantFrom('```', '~~~', '  ````');
  const part = fc.oneof(
    madeOf(['Plain ', '`code`', '> ```oguard-evidence', '\n']).map((prose) => ({
      text: `.${prose}.`.replaceAll('\n', '\n.'),
      blocks: [],
    })),
    fc.tuple(fence, words).map(([mark, body]) => ({ text: `${mark} json oguard-evidence \n${body}\n${mark} `, blocks: [body] })),
    fence.map((mark) => ({ text: `\`\`\`\`\`md\n${mark}oguard-evidence\n{}\n${mark}\n\`\`\`\`\``, blocks: [] })),
  );
  fc.assert(
    fc.property(fc.array(part), fc.constantFrom('\n', '\r\n'), (parts, end) => {
      const message = parts.map((each) => each.text).join('\n');
      expect(splitBlocks(message.replaceAll('\n', end)).blocks).toEqual(parts.flatMap(({ blocks }) => blocks));
    }),
    cases(300),
  );
});

test('a reference leads to its target whatever that is called, in its own file or another', async () => {
  const name = madeOf(['a', '/', '~', '~0', '~1', '%', '%25', ' ', 'é', '#', '0', '{'], 4, 1);
  await fc.assert(
    fc.asyncProperty(name, fc.constantFrom('', 'parts.json', '../schemas/my%20parts.json'), async (key, file) => {
      const $ref = `${file}#/$defs/${encodeURIComponent(key.replaceAll('~', '~0').replaceAll('/', '~1'))}`;
      const holder = `schemas/${decodeURIComponent(file.split('/').at(-1)) || 'main.json'}`;
      const main = { $schema: 'https://json-schema.org/draft/2020-12/schema', properties: { a: { $ref } } };
      const files = (type) => ({
        'schemas/main.json': JSON.stringify(main),
        [holder]: JSON.stringify({ ...(file ? {} : main), $defs: { [key]: { type }, other: { type: 'null' } } }),
      });
      expect(await compare(files('string'), files('number'))).toMatchObject({
        changes: [{ effect: 'breaking', file: holder }],
        unknowns: [],
      });
    }),
    cases(60),
  );
});
