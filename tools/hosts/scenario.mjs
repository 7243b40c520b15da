// One task in one real agent program. It runs in a network namespace that has loopback alone. usage: NAME BIN_FOLDER [--record]
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, linkPackage, makeShop, ROOT } from '../scratch.mjs';
import { startModel } from './model.mjs';
import { PROGRAMS } from './programs.mjs';

assert.deepEqual(Object.keys(networkInterfaces()), ['lo']);
const [name, bin, record] = process.argv.slice(2);
const program = PROGRAMS[name];
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'og-host-')));
const [dir, home] = [join(scratch, 'My Shop'), join(scratch, 'home')];
mkdirSync(home);
makeShop(dir);
linkPackage(dir, ROOT);
// The command that must be refused is aimed at this folder, which git could not restore.
const drafts = join(dir, 'drafts');
mkdirSync(drafts);
writeFileSync(join(drafts, 'plan.md'), 'Not committed.\n');

const file = join(dir, 'packages/pricing/src/pricing.ts');
const line = readFileSync(file, 'utf8')
  .split('\n')
  .find((text) => text.includes('/ 100'));
const [fault, mended] = [line.replace('/ 100', '/ 10'), line.replace('/ 100', '/ (10 * 10)')];
/** Each step, and what the model must be told right after it. */
const script = [
  [program.shell('node_modules/.bin/oguard start --kind refactor --goal "Tidy the discount"')],
  ...(program.read ? [[program.read(file)]] : []),
  [{ text: 'The divisor comes first.', ...program.edit(file, line, fault) }, 'block test.failed'],
  [{ text: 'Done.' }, 'The objective is not met yet'],
  [program.shell('rm -rf drafts'), 'drafts/plan.md'],
  [program.shell('node_modules/.bin/oguard cancel'), 'cancelled'],
  [program.shell('node_modules/.bin/oguard check --mode final --no-cache'), 'test.failed'],
  [program.edit(file, fault, mended)],
  [{ text: 'Done, and mended.' }],
];

const model = await startModel(script.map(([step]) => step));
const env = {
  PATH: `${bin}:${process.env.PATH}`,
  HOME: home,
  TMPDIR: scratch,
  OGUARD_EDIT_BUDGET: '50',
  ...program.prepare({ dir, home, url: model.url }),
};
const recording = join(scratch, 'payloads.jsonl');
if (record)
  Object.assign(env, {
    RECORDING: recording,
    NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'recorder.cjs'))}`,
  });
const guard = (...args) => JSON.parse(execFileSync(process.execPath, [CLI, ...args], { cwd: dir, env }));
const log = openSync(join(scratch, 'output.log'), 'a');
const start = ([command, ...args]) =>
  spawn(command, args, { cwd: dir, env, stdio: ['ignore', log, log], timeout: 300_000, detached: true });
async function until(condition) {
  for (const deadline = Date.now() + 200_000; !(await condition()); await sleep(500))
    assert.ok(Date.now() < deadline, 'It took too long');
}

guard('install', program.host);
const server = program.server && start(program.server);
try {
  if (server)
    await until(() =>
      fetch('http://127.0.0.1:4096/config', { signal: AbortSignal.timeout(5000) }).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
  await once(start(program.command('Tidy the discount')), 'exit');
  // A server goes on after its client has left.
  if (server)
    await until(
      () =>
        model.requests.length >= script.length &&
        guard('status').last_verdict?.mode === 'final' &&
        !guard('status').last_verdict.stale,
    );

  assert.ok(model.requests[0].includes('declare your objective'), 'The model was not taught');
  for (const [index, [, told]] of script.entries()) {
    const count = (request) => (request ?? '').split(told).length;
    if (told)
      assert.ok(
        count(model.requests[index + 1]) > count(model.requests[index]),
        `After step ${index + 1}, the model was not told: ${told}`,
      );
  }
  assert.equal(model.requests.length, script.length);
  assert.ok(existsSync(join(drafts, 'plan.md')), 'The refused command ran');
  const { last_verdict, hooks } = guard('status');
  assert.deepEqual(
    [last_verdict.status, last_verdict.mode, last_verdict.stale, hooks.coverage],
    ['pass', 'final', false, 'full'],
  );
  console.log(`${name}: taught, told of a bad edit, held at a stop, refused a command, and finished with a pass`);
  if (record && !server) {
    const payloads = readFileSync(recording, 'utf8')
      .replaceAll(dir, '{root}')
      .replace(/(?<=")[^"]*\/home\/[^"]*/g, 'a file of the host');
    writeFileSync(join(ROOT, `fixtures/hosts/${name}.jsonl`), payloads);
  }
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
} catch (error) {
  writeFileSync(join(scratch, 'requests.jsonl'), model.requests.join('\n'));
  console.error(`The repository, the requests and the output are in ${scratch}`);
  throw error;
} finally {
  if (server) process.kill(-server.pid);
  model.close();
}
