import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning, Repo, rules } from '../support/repo.ts';
import { OUTER } from '../support/rings.ts';
import { FAULT, HARMLESS, manifest, nodeTest, SINGLE, vitestFile } from '../support/sources.ts';

const policyOf = (checks) =>
  JSON.stringify({ version: 1, checks, invariants: Object.keys(checks).map((id) => ({ id, check: id, paths: ['src/**'] })) });
const statuses = ({ checks }) => Object.fromEntries(checks.map(({ id, status }) => [id.replace(/^\w+:/, ''), status]));
const unknowns = ({ violations }) => violations.flatMap(({ rule_id, message }) => (rule_id === 'check.unknown' ? message : []));
const holding = (text) => expect.stringContaining(text);

// Three processes of 100 MB, of which two leave the group and lose their parent.
const HOGS = `require('fs').appendFileSync(process.env.OUT + '/pids', process.pid + '\\n');
globalThis.held = Buffer.alloc(100 << 20, 1);
if (!process.argv[2]) for (const each of [1, 2]) require('child_process').execSync('node leaves.cjs');
setInterval(() => {}, 1000);
`;

test('past a limit of memory, output or report size a check is unknown, and address space does not count', async () => {
  const repo = Repo.of({
    ...SINGLE,
    'package.json': manifest('single', { scripts: {} }),
    'hogs.cjs': HOGS,
    'leaves.cjs': "require('child_process').spawn('node', ['hogs.cjs', 'child'], { detached: true, stdio: 'ignore' }).unref();\n",
    'reports.cjs': "const fs = require('fs');\nfs.ftruncateSync(fs.openSync(process.argv[2], 'w'), 101 << 20);\n",
    'reserves.cjs': 'globalThis.held = new ArrayBuffer(2 ** 31 - 1);\nsetTimeout(() => {}, 700);\n',
    '.oguard/policy.yaml': policyOf({
      hogs: { command: 'node hogs.cjs', memory: 260 },
      reserves: { command: 'node reserves.cjs', memory: 260 },
      endless: { command: 'yes' },
      chatty: { command: 'yes | head -c 20000000' },
      reports: { command: 'node reports.cjs {report}' },
    }),
  }).edit(...HARMLESS);
  repo.env.OUT = repo.outside;
  const verdict = await repo.final('--full');
  expect(statuses(verdict)).toEqual({
    hogs: 'unknown',
    reserves: 'passed',
    endless: 'unknown',
    chatty: 'passed',
    reports: 'unknown',
  });
  expect(unknowns(verdict)).toEqual(
    expect.arrayContaining([holding('memory limit of 260 MB'), holding('output limit of 256 MB'), holding('limit of 100 MB')]),
  );
  expect(repo.read('../pids').trim().split('\n').map(Number).filter(isRunning)).toEqual([]);
});

/** A server of this test's own, and a test body that notes whether it can reach that, and one that it starts itself. */
async function probe() {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `const [net, fs] = [await import('node:net'), await import('node:fs')];
  const reaches = (port) => new Promise((done) => net.connect(port, '127.0.0.1', () => done(true)).on('error', () => done(false)));
  const own = net.createServer((socket) => socket.destroy()).unref();
  await new Promise((done) => own.listen(0, '127.0.0.1', done));
  const seen = { outer: await reaches(${server.address().port}), own: await reaches(own.address().port) };
  fs.appendFileSync(process.env.OUT + '/seen', JSON.stringify({ ...seen, copy: !process.cwd().includes('my repo') }) + '\\n')`;
}

function takeSeen(repo) {
  const lines = [...new Set<string>(repo.read('../seen').trim().split('\n'))];
  repo.write({ '../seen': null });
  return lines.map((line) => JSON.parse(line));
}

test(
  'an offline command has a loopback of its own, on the baseline too, and is not run where that cannot be held',
  OUTER,
  async () => {
    const repo = Repo.of({
      ...SINGLE,
      'src/add.test.js': nodeTest("import { add } from './add.js';", { adds: `${await probe()};\n  assert.equal(add(2, 3), 5)` }),
      '.oguard/policy.yaml': 'version: 1\ncommands: { network: false }\n',
    }).edit(...FAULT);
    repo.env.OUT = repo.outside;
    expect(rules(await repo.final())).toEqual(['block test.failed']);
    expect(takeSeen(repo)).toEqual([false, true].map((copy) => ({ outer: false, own: true, copy })));

    const env = { PATH: `${join(repo.outside, 'bin')}:${repo.env.PATH}` };
    const disable = (program) =>
      chmodSync(join(repo.write({ [`../bin/${program}`]: '#!/bin/sh\nexit 1\n' }).outside, 'bin', program), 0o755);
    disable('bwrap');
    expect((await repo.edit('src/add.js', 'a - b', 'b + a').final({ env })).status).toBe('pass');
    expect(takeSeen(repo)).toEqual([{ outer: false, own: true, copy: false }]);

    disable('unshare');
    const verdict = await repo.edit('src/add.js', 'b + a', 'b + a + 0').final({ env });
    expect([rules(verdict), repo.has('../seen')]).toEqual([['block check.unknown', 'warn sandbox.unavailable'], false]);
  },
);

test.runIf(process.env.OGUARD_TEST_LONG)('a warm runner is held to the same limits', async () => {
  const others = Array.from({ length: 9 }, (_, index) => [`src/other${index}.test.js`, vitestFile('', "test('t', () => {});")]);
  const repo = Repo.of(
    {
      'package.json': manifest('lib', { private: true, exports: undefined, scripts: { test: 'vitest' } }),
      'src/work.js': 'export async function work() {\n  return 1;\n}\n',
      'src/work.test.js': vitestFile(
        "import { work } from './work.js';",
        `test('works', async () => {\n  ${await probe()};\n  expect(await work()).toBeTruthy();\n}, 60_000);`,
      ),
      '.oguard/policy.yaml': 'version: 1\ncommands: { network: false, memory: 500 }\n',
      ...Object.fromEntries(others),
    },
    ['vitest'],
  ).edit('src/work.js', 'return 1', 'return 2');
  repo.env.OUT = repo.outside;
  expect((await repo.fast()).status).toBe('pass');
  expect(repo.launches().filter((line) => /vitest-warm|run-executor/.test(line))).toEqual([holding('vitest-warm')]);
  expect(takeSeen(repo)).toEqual([{ outer: false, own: true, copy: false }]);

  const leaks = 'globalThis.held = Buffer.alloc(600 << 20, 1);\n  return new Promise((done) => setTimeout(done, 20_000, 1))';
  const verdict = await repo.edit('src/work.js', 'return 2', leaks).fast();
  expect([rules(verdict), unknowns(verdict)]).toEqual([['warn check.unknown'], [holding('memory limit of 500 MB')]]);
});
