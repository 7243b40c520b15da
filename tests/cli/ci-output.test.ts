import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { linkPackage, ROOT } from '../../tools/scratch.mjs';
import { WORKFLOW } from '../../tools/workflow.mjs';
import { HOSTILE_FILE } from '../support/hostile-text.ts';
import { hostileRepo } from '../support/hostile.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { OUTER } from '../support/rings.ts';
import { sarifRun } from '../support/sarif.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';

const cli = (repo, line) => repo.cli(...line.split(' '));

describe('a verdict full of hostile text', () => {
  const cleanUps = [];
  let repo, verdict;
  beforeAll(async () => {
    repo = await hostileRepo((cleanUp) => cleanUps.push(cleanUp));
    verdict = await repo.final('--full');
  });
  afterAll(() => cleanUps[0]());

  test('is one annotation for each finding, and forges none', async () => {
    const { exit, stdout } = await cli(repo, 'check --format github');
    const lines = stdout.trimEnd().split('\n');
    expect([exit, lines.pop()]).toEqual([2, 'Objective Guard: blocked, with 3 blocks.']);
    expect(lines.map((line) => /^::error file=[^,:]+,line=\d+,title=([\w.]+)::\P{Cc}+$/u.exec(line)?.[1])).toEqual([
      'test.failed',
      'acceptance.violated',
      'scope.sensitive',
    ]);
    expect(verdict.violations[0].file).toBe(HOSTILE_FILE);
  });

  test('drives no terminal, and its reproduce command runs only the test', async () => {
    const shown = [];
    for (const line of ['check', 'status', 'plan', 'contract', 'explain ac-1'])
      shown.push((await cli(repo, `${line} --format text`)).stdout);
    shown.push((await cli(repo, 'status')).stdout);
    expect(shown.join('')).not.toMatch(/(?!\n)\p{Cc}/u);
    expect(shown[0]).not.toMatch(/^(# heading|::error)|\u202E/m);
    for (const command of [verdict.violations[0].reproduce, /^ {2}reproduce: (.*)$/m.exec(shown[0])[1]])
      expect(await repo.sh(command)).toMatchObject({ exit: 1, stdout: expect.stringContaining('fail 1') });
    expect(repo.has('obeyed')).toBe(false);
  });
});

test('an error, a missing verdict and an outdated one never read as a pass', async () => {
  const repo = SteadyRepo.of(SINGLE);
  expect(await cli(repo, 'report --format github')).toMatchObject({
    exit: 1,
    stdout: expect.stringMatching(/^::error title=oguard no-verdict::/),
  });
  expect(sarifRun((await cli(repo, 'check --format sarif')).stdout).results).toEqual([]);
  expect((await cli(repo, 'report --format sarif --output a.sarif')).exit).toBe(0);
  expect(repo.read('a.sarif')).toContain('"results":[]');
  expect(await cli(repo, 'report --format markdown')).toMatchObject({
    exit: 0,
    stdout: expect.stringMatching(/^## Objective Guard: passed\n/),
  });
  repo.edit(...HARMLESS);
  expect(await cli(repo, 'report --format markdown')).toMatchObject({
    exit: 1,
    stdout: expect.stringMatching(/^## Objective Guard: no verdict\n.*out of date/s),
  });

  for (const line of ['check --base nowhere', 'report']) {
    const { exit, stdout, stderr } = await cli(repo, `${line} --format sarif`);
    const { results, invocations } = sarifRun(stdout);
    expect([exit, results, invocations[0].executionSuccessful, stderr]).toEqual([
      1,
      undefined,
      false,
      expect.stringContaining('nowhere'),
    ]);
  }
  expect(await cli(repo, 'status --format markdown')).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('status has no markdown format'),
  });
  expect(await repo.run('report')).toMatchObject({ exit: 1, error: { code: 'usage' } });
  expect(await repo.run('report', '--output', 'src')).toMatchObject({ exit: 1, error: { code: 'unwritable' } });
});

// Its steps are written for bash.
test("the documented workflow fails until a maintainer's review approves the finding", OUTER, async () => {
  const steps = Object.fromEntries(parse(WORKFLOW).jobs.guard.steps.map((step) => [step.id, step]));
  const repo = SteadyRepo.of({ ...SINGLE, '.oguard/policy.yaml': 'version: 1\nlimits: { changed_files: 5 }\n' });
  linkPackage(repo.dir, ROOT);
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  repo.edit('.oguard/policy.yaml', '5', '50').commit();
  const summary = join(repo.outside, 'summary.md');
  const run = async (step, APPROVED = '') => {
    const env = { CI: 'true', GITHUB_BASE_REF: 'main', GITHUB_STEP_SUMMARY: summary, RUNNER_TEMP: repo.outside, APPROVED };
    return (await repo.start('bash', ['-e', '-c', steps[step].run], { env }).ended).exit;
  };
  const approvedBy = (reviews) => {
    const rest = { pulls: {}, repos: { getCollaboratorPermissionLevel: ({ username }) => ({ data: { permission: username } }) } };
    const given = { context: { repo: {}, issue: {} }, github: { rest, paginate: () => reviews } };
    return runInNewContext(`(async () => { ${steps.approvals.with.script} })()`, given);
  };

  expect([await run('check'), await run('reports')]).toEqual([2, 0]);
  const body = `Fine.\r\n${/oguard approve \w+/.exec(readFileSync(summary, 'utf8'))[0]}\r\n`;
  const review = (state, login) => ({ state, body, user: { login } });
  expect(await approvedBy([review('APPROVED', 'read'), review('DISMISSED', 'admin'), review('COMMENTED', 'write')])).toBe('');
  expect(await run('check', await approvedBy([review('APPROVED', 'write')]))).toBe(0);
});

test('the documented workflow may upload SARIF in a private repository', () => {
  expect(parse(WORKFLOW).permissions).toMatchObject({ actions: 'read', contents: 'read', 'security-events': 'write' });
});

test("the documented workflow updates its own comment, and nobody else's", async () => {
  const { script } = parse(WORKFLOW).jobs.guard.steps.find(({ id }) => id === 'comment').with;
  const bot = { login: 'github-actions[bot]' };
  const comments = [];
  const issues = {
    createComment: ({ body }) => comments.push({ id: comments.length, user: bot, body }),
    updateComment: ({ comment_id, body }) => (comments[comment_id].body = body),
  };
  const post = (report) =>
    runInNewContext(`(async () => { ${script} })()`, {
      context: { repo: {}, issue: {} },
      github: { rest: { issues }, paginate: () => comments },
      process: { env: {} },
      require: () => ({ readFileSync: () => report }),
    });

  comments.push({ id: 0, user: { login: 'visitor' }, body: '<!-- oguard -->\npassed' });
  issues.createComment({ body: 'Coverage' });
  await post('blocked');
  issues.createComment({ body: 'Preview' });
  await post('warned');
  expect(comments.map(({ body }) => body.split('\n').at(-1))).toEqual(['passed', 'Coverage', 'warned', 'Preview']);
});
