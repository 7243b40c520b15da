// @module-tag outer
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { installOffline } from '../../libs/guard/runner/src/copies/install.ts';
import { nodeOf } from '../../tools/nodes.mjs';
import { ROOT } from '../../tools/scratch.mjs';

const LOCKFILE = `lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      left: { specifier: 1.0.0, version: 1.0.0 }
packages:
  left@1.0.0:
    resolution: { integrity: sha512-${'A'.repeat(86)}== }
snapshots:
  left@1.0.0: {}
`;

test('pnpm asks no registry for the packages of a copy, whatever the workspace wants verified', async () => {
  const asked = [];
  const registry = createServer((request, response) => response.writeHead(404).end(void asked.push(request.url)));
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  const dir = mkdtempSync(join(tmpdir(), 'og-test-'));
  onTestFinished(() => {
    registry.close();
    vi.unstubAllEnvs();
    rmSync(dir, { recursive: true });
  });
  const url = `http://127.0.0.1:${registry.address().port}/`;
  writeFileSync(join(dir, 'package.json'), '{ "dependencies": { "left": "1.0.0" } }');
  writeFileSync(join(dir, 'pnpm-lock.yaml'), LOCKFILE);
  writeFileSync(join(dir, 'pnpm-workspace.yaml'), `minimumReleaseAge: 1440\nregistries:\n  default: ${url}\n`);
  writeFileSync(join(dir, '.npmrc'), `registry=${url}\n`);
  vi.stubEnv('HOME', dir);
  vi.stubEnv(
    'PATH',
    [join(ROOT, 'fixtures/toolchains/newest/node_modules/.bin'), dirname(nodeOf(26)), process.env.PATH].join(':'),
  );

  const { output } = await installOffline(dir, ['pnpm-lock.yaml']);
  expect(output).toContain('ERR_PNPM_NO_OFFLINE_TARBALL');
  expect(asked).toEqual([]);
});
