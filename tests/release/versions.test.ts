// @module-tag outer
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Repo, rules } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, SINGLE } from '../support/sources.ts';

test('one install and one state serve after a switch of Node', async () => {
  const repo = Repo.of(SINGLE).onNode(20);
  const { session } = await repo.run('start', '--goal', 'Add in either order', '--scope', 'src/**');
  expect(session).toBeDefined();
  expect(await repo.edit(...HARMLESS).fast()).toMatchObject({ status: 'pass', session });

  const verdict = await repo.onNode(26).edit('src/add.js', 'b + a', 'b - a').final();
  expect([verdict.session, rules(verdict)]).toEqual([session, ['block test.failed', 'warn feature.nothing-new']]);
  expect(await repo.onNode(20).edit('src/add.js', 'b - a', 'b + a').fast()).toMatchObject({ status: 'pass', session });
});

test('a Vitest that was never tested runs whole and cold, and its exit status decides', async () => {
  const repo = Repo.of({ ...SINGLE, 'package.json': manifest('one', { scripts: { test: 'vitest --watch --silent' } }) }).write({
    'node_modules/vitest/package.json': { name: 'vitest', version: '99.0.0' },
    // It has no API to load, and knows none of the guard's flags.
    'node_modules/.bin/vitest': '#!/bin/sh\n[ "$*" = "run --silent" ] && exec node --test\n',
  });
  chmodSync(join(repo.dir, 'node_modules/.bin/vitest'), 0o755);
  repo.edit(...HARMLESS);
  expect((await repo.run('plan')).checks).toMatchObject([
    { id: 'test:one', files: [], reason: expect.stringContaining('Vitest 99 was never tested') },
  ]);
  expect(await repo.final()).toMatchObject({ status: 'pass', complete: true });
  repo.git('checkout', '.');
  expect(rules(await repo.edit(...FAULT).final())).toEqual(['block test.failed']);
});
