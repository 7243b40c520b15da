import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compare } from './support.ts';
import { cases, madeOf } from '../../../../../tests/support/random-input.ts';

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
