import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv2020 from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { compare, type Texts } from './support.ts';

const FOLDER = join(import.meta.dirname, '../../../../../fixtures/schemas');

function readPair(text: string) {
  const [title, ...lines] = text.split('\n');
  const pair = { title: title!, before: {} as Texts, after: {} as Texts, renames: {} as Texts, expected: [] as string[] };
  const witnesses = [];
  let [from, path] = ['', ''];
  for (const line of lines.filter(Boolean)) {
    const witness = /^(lost|gained) (#\S*) (.*)/.exec(line);
    if (witness)
      witnesses.push({ from, path, isLost: witness[1] === 'lost', pointer: witness[2]!, value: JSON.parse(witness[3]!) });
    else if (line.startsWith('--- ')) {
      [from = '', path = from] = line.slice(4).split(' -> ');
      if (from !== path) pair.renames[path] = from;
    } else {
      const [content, ...marks] = line.slice(2).split(/\s+<<< /);
      if (line[0] !== '+') pair.before[from] = `${pair.before[from] ?? ''}${content}\n`;
      if (line[0] !== '-') pair.after[path] = `${pair.after[path] ?? ''}${content}\n`;
      const number = (pair.after[path] ?? '\n').split('\n').length - 1;
      pair.expected.push(...marks.map((mark) => `${path}:${number} ${mark}`));
    }
  }
  return { ...pair, witnesses };
}

function accepts(text: string, pointer: string, value: unknown) {
  const { $schema: _, ...document } = parse(text, { merge: true });
  const ajv = new Ajv2020({ strict: false, ownProperties: true, validateSchema: false, validateFormats: false });
  return ajv.addSchema(document, 'document').validate({ $ref: `document${pointer}` }, value);
}

/** The same meaning in other text, so that no part can be skipped as unchanged. */
function reworded(text: string) {
  const visit = (value: unknown, key = ''): unknown => {
    if (typeof value !== 'object' || value === null || ['enum', 'const', 'default', 'security'].includes(key)) return value;
    if (Array.isArray(value)) return value.map((item) => visit(item));
    const entries = Object.entries(value).map(([name, inner]) => [name, visit(inner, name)]);
    const isSchema =
      key !== 'properties' && ['type', 'properties', 'enum', 'allOf', 'oneOf', 'anyOf'].some((name) => name in value);
    return Object.fromEntries([...entries.toReversed(), ...(isSchema ? [['$comment', 'reworded']] : [])]);
  };
  return JSON.stringify(visit(parse(text, { merge: true })));
}

describe.each(readdirSync(FOLDER).filter((name) => name.endsWith('.pairs')))('%s', (name) => {
  const pairs = readFileSync(join(FOLDER, name), 'utf8').split(/^=== /m).slice(1).map(readPair);

  test.each(pairs.map((pair) => [pair.title, pair] as const))(
    '%s',
    async (_, { before, after, renames, expected, witnesses }) => {
      const { changes, unknowns } = await compare(before, after, renames);
      const found: string[] = [
        ...changes.map(({ file, line, effect, evidence }) => `${file}:${line} ${effect} ${evidence.split(': was ')[0]}`),
        ...unknowns.map(({ file, line }) => `${file}:${line} unknown`),
      ];
      expect(found.toSorted()).toEqual(expected.toSorted());
      for (const { from, path, isLost, pointer, value } of witnesses)
        expect([accepts(before[from]!, pointer, value), accepts(after[path]!, pointer, value)]).toEqual([isLost, !isLost]);

      for (const state of expected.some((mark) => mark.endsWith('unknown')) ? [] : [before, after]) {
        const copy = Object.fromEntries(Object.entries(state).map(([path, text]) => [path, reworded(text)]));
        expect(await compare(state, copy)).toEqual({ changes: [], unknowns: [] });
      }
    },
  );
});
