// One task through the MCP tools, in one real agent program. It runs in a network namespace that has loopback alone.
// usage: NAME BIN_FOLDER
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLI, linkPackage, makeShop, ROOT } from '../scratch.mjs';
import { MCP_PROGRAMS } from './mcp-programs.mjs';
import { startModel } from './model.mjs';

assert.deepEqual(Object.keys(networkInterfaces()), ['lo']);
const [name, bin] = process.argv.slice(2);
const program = MCP_PROGRAMS[name];
const { tool, hasHooks } = program;
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'og-host-')));
const [dir, home, elsewhere] = ['My Shop', 'home', 'elsewhere'].map((folder) => join(scratch, folder));
for (const folder of [home, elsewhere]) mkdirSync(folder);
makeShop(dir);
if (!program.lacksPackage) linkPackage(dir, ROOT);

const file = join(dir, 'packages/pricing/src/pricing.ts');
const line = readFileSync(file, 'utf8')
  .split('\n')
  .find((text) => text.includes('/ 100'));
const [fault, mended] = [line.replace('/ 100', '/ 10'), line.replace('/ 100', '/ (10 * 10)')];
const task = { goal: 'Tidy the discount', kind: 'refactor', acceptance: ['The sum is kept'], scope: ['packages/pricing/**'] };
const test = 'packages/pricing/src/pricing.test.ts::takes a percentage off';

/** Each step, and what the model must be told right after it. Some hosts pass on an answer's JSON, and others its text. */
const OPENING = [
  [tool('start', task), /ac-1/g],
  [tool('prove', { id: 'ac-1', test: [test] }), /takes a percentage off/g],
  ...(program.read ? [[program.read(file)]] : []),
];
const ALONE = [
  [program.edit(file, line, fault)],
  [tool('check', { budget: 50 }), /Test failed: /g],
  [tool('check', { approved: ['0123456789ab'] }), /Unrecognized key/g],
  [tool('explain', { subject: 'test.failed' }), /test\.failed/g],
  [tool('amend', { constraint: ['Keep it short'] }), /add the constraint/g],
  [program.edit(file, fault, mended)],
  [tool('status', {}), /stale\W+true|out of date/g],
  [tool('finish', {}), /state\W+finished|Finished /g],
  [{ text: 'Done.' }],
];
const WITH_HOOKS = [
  [program.edit(file, line, fault), /block test\.failed/g],
  [{ text: 'Done.' }, /The objective is not met yet/g],
  [program.edit(file, fault, mended)],
  [{ text: 'Done, and mended.' }],
];
const script = [...OPENING, ...(hasHooks ? WITH_HOOKS : ALONE)];

const model = await startModel(script.map(([step]) => step));
const env = {
  PATH: `${bin}:${process.env.PATH}`,
  HOME: home,
  TMPDIR: scratch,
  OGUARD_EDIT_BUDGET: '50',
  ...program.prepare({ dir, home, url: model.url }),
};
const run = (command, ...args) => execFileSync(command, args, { cwd: dir, env, encoding: 'utf8' });
const count = (request, pattern) => request?.match(pattern)?.length ?? 0;
const GREETING = /declare your objective/g;

/** Gives all that the program showed to its user. */
async function prompt(cwd) {
  const [command, ...args] = program.command('Tidy the discount');
  const running = promisify(execFile)(command, args, { cwd, env, timeout: 300_000, maxBuffer: Infinity });
  running.child.stdin.end();
  const { stdout, stderr } = await running;
  writeFileSync(join(scratch, 'output.log'), stdout + stderr);
  return stdout + stderr;
}

try {
  program.connect(run, dir);
  const shown = await prompt(dir);
  for (const [index, [, told]] of script.entries()) {
    const isTold = !told || count(model.requests[index + 1], told) > count(model.requests[index], told);
    assert.ok(isTold, `After step ${index + 1}, the model was not told: ${told}`);
  }
  assert.equal(model.requests.length, script.length);
  const { session, last_verdict, hooks } = JSON.parse(run(process.execPath, CLI, 'status'));
  assert.deepEqual([session, last_verdict.mode, hooks.coverage], [null, 'final', hasHooks ? 'full' : 'none']);
  assert.equal(count(model.requests[0], GREETING), hasHooks ? 1 : 0);
  if (hasHooks) {
    assert.ok(shown.includes('oguard: The refactor is proven'), 'The user got no closing line');
    assert.ok(model.requests[0].includes('Declare and prove a bugfix'), 'The skill is not listed');
    assert.equal(JSON.parse(run(process.execPath, CLI, 'doctor')).coverage, 'full');

    const outside = await prompt(elsewhere);
    assert.equal(count(model.requests.at(-1), GREETING) + count(model.requests.at(-1), /Call start before a task/g), 0);
    assert.doesNotMatch(outside, /systemMessage|"status":"failed"|"outcome":"error"/);
    assert.deepEqual(readdirSync(elsewhere), []);
  }
  const seen = hasHooks
    ? 'greeted once, held for a task that a tool declared, told the user of its proof, and was quiet outside a repository'
    : 'used all seven tools with no hook, was blocked, could not approve, and finished';
  console.log(`${name}: ${seen}`);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
} catch (error) {
  writeFileSync(join(scratch, 'requests.jsonl'), model.requests.join('\n'));
  console.error(`The repository, the requests and the output are in ${scratch}`);
  throw error;
} finally {
  model.close();
}
