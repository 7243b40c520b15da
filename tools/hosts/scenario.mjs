// One task in one real agent program. It runs in a network namespace that has loopback alone. usage: NAME BIN_FOLDER [--record]
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { CLI, linkPackage, makeShop, ROOT } from '../scratch.mjs';
import { startModel } from './model.mjs';
import { PROGRAMS, SERVER } from './programs.mjs';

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
/** Each step, and what the model must be told right after it. The first stop comes before any objective is declared. */
const script = [
  ...(program.read ? [[program.read(file)]] : []),
  [{ text: 'The divisor comes first.', ...program.edit(file, line, fault) }, 'block test.failed'],
  [{ text: 'Done.' }, 'Your change broke or weakened something'],
  [program.shell('rm -rf drafts'), 'drafts/plan.md'],
  [program.shell('node_modules/.bin/oguard start --kind refactor --goal "Tidy the discount" --quiet')],
  [{ text: 'Done.' }, 'The objective is not met yet'],
  [program.shell('node_modules/.bin/oguard cancel'), 'cancelled'],
  [program.shell('node_modules/.bin/oguard check --mode final --no-cache'), 'test.failed'],
  [program.edit(file, fault, mended)],
  [{ text: 'Done, and mended.' }],
];

const CLOSING_LINE = 'oguard: The refactor is proven';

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
/** All that the program shows to its user. */
const output = join(scratch, 'output.log');
const log = openSync(output, 'a');
const start = ([command, ...args]) =>
  spawn(command, args, {
    cwd: dir,
    env,
    stdio: [program.staysOpen ? 'pipe' : 'ignore', log, log],
    timeout: 300_000,
    detached: true,
  });
async function until(condition) {
  for (const deadline = Date.now() + 200_000; !(await condition()); await sleep(500))
    assert.ok(Date.now() < deadline, 'It took too long');
}

/** A server shows a notice as an event for its clients. */
async function logEvents(signal) {
  const { body } = await fetch(`${SERVER}/event`, { signal });
  body.pipeTo(new WritableStream({ write: (chunk) => void writeSync(log, chunk) })).catch(() => {});
}

/** A terminal interface may move the cursor instead of printing a space. */
const letters = (text) => stripVTControlCharacters(text).replace(/\s/g, '');
const isUserTold = () => letters(readFileSync(output, 'utf8')).includes(letters(CLOSING_LINE));
const listening = new AbortController();
for (const words of program.installs ?? [program.host]) guard('install', ...words.split(' '));
const server = program.server && start(program.server);
let client;
try {
  if (server) {
    await until(() =>
      fetch(`${SERVER}/config`, { signal: AbortSignal.timeout(5000) }).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    await logEvents(listening.signal);
  }
  client = start(program.command('Tidy the discount'));
  if (!program.staysOpen) await once(client, 'exit');
  // A server goes on after its client has left.
  if (server || program.staysOpen) await until(isUserTold);
  if (program.staysOpen && client.kill()) await once(client, 'exit');

  assert.ok(model.requests[0].includes('declare your objective'), 'The model was not taught');
  if (program.installs) assert.equal(model.requests[0].split('declare your objective').length, 2, 'The hook ran twice');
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
  assert.ok(program.hidesNotices || isUserTold(), 'The user got no closing line');
  const { last_verdict, hooks } = guard('status');
  assert.deepEqual(
    [last_verdict.status, last_verdict.mode, last_verdict.stale, hooks.coverage],
    ['pass', 'final', false, 'full'],
  );
  console.log(
    `${name}: taught, told of a bad edit, held with no objective and with one, refused a command, and ${program.hidesNotices ? 'passed' : 'told the user of its proof'}`,
  );
  if (record && name === program.host) {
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
  listening.abort();
  client?.kill();
  if (server) process.kill(-server.pid);
  model.close();
}
