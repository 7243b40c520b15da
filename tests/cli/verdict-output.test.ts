import { expect, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { Repo } from '../support/repo.ts';
import { FAULT, SINGLE } from '../support/sources.ts';

test('JSON stays under 8 kB unless --full is given, and text says the same and lets no escape through', async () => {
  const repo = Repo.of(SINGLE)
    .edit('src/add.test.js', '"adds"', '"adds \\x1b[2J up"')
    .append('src/add.test.js', 'for (let n = 0; n < 20; n++) test(`sum ${n}`, () => assert.equal(add(n, 1), n + 1));\n')
    .commit()
    .edit(...FAULT);
  const { stdout: json } = await repo.sh(`node ${CLI} check --budget 200`);
  const { violations, omitted } = JSON.parse(json);
  expect(Buffer.byteLength(json)).toBeLessThan(8000);
  expect(violations.length + omitted.violations).toBe(21);
  expect((await repo.fast()).violations).toHaveLength(21);

  const { exit, stdout } = await repo.sh(`node ${CLI} check --budget 200 --format text`);
  expect(exit).toBe(2);
  expect(stdout).toMatch(
    /^BLOCK .*\n(.*\n)*block test\.failed {2}src\/add\.test\.js:5\n {2}Test failed: adds \\u001b\[2J up\n(.*\n)* {2}reproduce: CI=true node --test src\/add\.test\.js\n {2}next: /,
  );
});
