import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../tools/scratch.mjs';
import { Agent, HOOK } from '../support/agent.ts';
import { RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { inLongRun } from '../support/long.ts';
import { Repo } from '../support/repo.ts';
import { manifest, nodeTest, SINGLE } from '../support/sources.ts';

const PRICING = 'packages/pricing/src/pricing.js';
const SHOP = {
  'package.json': manifest('shop'),
  [PRICING]: 'export const discount = (total, percent) => (total * percent) / 100;\n',
  'packages/pricing/src/pricing.test.js': nodeTest("import { discount } from './pricing.js';", {
    discounts: 'assert.equal(discount(200, 10), 20)',
  }),
};

test.for([
  ['claude', '"permissionDecision":"ask"', '"decision":"block"'],
  ...inLongRun(
    ['codex', '"permissionDecision":"deny"', '"decision":"block"'],
    ['opencode', '"decision":"deny"', '"decision":"hold"'],
  ),
])(
  "%s's recorded payloads get feedback, a refusal, a hold with no objective and with one, and then one line",
  async ([host, refusal, hold]) => {
    const repo = SteadyRepo.of(SHOP).write({ 'drafts/plan.md': 'Not committed.\n' });
    const edits = [
      ['/ 100', '/ 10'],
      ['/ 10', '/ (10 * 10)'],
    ];
    const said = [];
    for (const line of readFileSync(join(ROOT, `fixtures/hosts/${host}.jsonl`), 'utf8')
      .trim()
      .split('\n')) {
      // What the tool did has to be done here.
      if (/"(PostToolUse|tool.execute.after)"/.test(line)) {
        if (line.includes('oguard start')) await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy the discount');
        if (/"(tool_name|tool)":"(Edit|apply_patch|edit)"/.test(line)) repo.edit(PRICING, ...edits.shift());
      }
      const { exit, stdout } = await new Agent(repo, host).raw(line.replaceAll('{root}', repo.dir));
      expect(exit).toBe(0);
      if (stdout) said.push(stdout);
    }
    expect(said).toEqual(
      [
        'declare your objective',
        'block test.failed',
        hold,
        refusal,
        'The objective is not met yet',
        'The refactor is proven',
      ].map((text) => expect.stringContaining(text)),
    );
    expect(await repo.run('status')).toMatchObject({
      last_verdict: { status: 'pass', mode: 'final', stale: false },
      hooks: { coverage: 'full' },
    });
  },
);

test("OpenCode's plugin keeps a subagent's prompts and idleness apart from the user's, and keeps the model's settings", async () => {
  const repo = Repo.of({ ...SINGLE, '.oguard/policy.yaml': RUNS_NOTHING });
  const [prompts, toasts] = [[], []];
  const client = {
    session: { promptAsync: async (request) => prompts.push(request) },
    tui: { showToast: async ({ body }) => toasts.push(body.message) },
  };
  const { argv } = process;
  process.argv = ['opencode'];
  onTestFinished(() => void (process.argv = argv));
  const plugin = createRequire(import.meta.url)(join(ROOT, 'dist/opencode-plugin.cjs')).createPlugin(
    { client, directory: repo.dir },
    { hook: HOOK, args: [] },
  );
  const bus = (type, sessionID, info) => plugin.event({ event: { type, properties: { sessionID, info } } });
  const model = { providerID: 'local', modelID: 'scripted' };
  const type = (sessionID, text) =>
    plugin['chat.message'](
      { sessionID, variant: 'high' },
      { message: { agent: 'build', model }, parts: [{ type: 'text', text }] },
    );
  const reset = (sessionID) =>
    plugin['tool.execute.before']({ sessionID, tool: 'bash' }, { args: { command: 'git reset --hard' } });

  await bus('session.created', 'main', { id: 'main' });
  await type('main', 'Tidy');
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy');
  await bus('session.created', 'helper', { id: 'helper', parentID: 'main' });
  repo.edit('src/add.test.js', 'test("', 'test.skip("');
  const [approval] = /oguard approve \w+/.exec(await reset('helper').catch(String));
  await type('helper', approval);
  await expect(reset('helper')).rejects.toThrow('refused');
  await expect(plugin['chat.message']({ sessionID: 'main' }, {})).resolves.toBeUndefined();
  await bus('session.idle', 'helper');
  expect(prompts).toEqual([]);

  await bus('session.idle', 'main');
  expect(prompts).toEqual([
    {
      path: { id: 'main' },
      body: {
        agent: 'build',
        model,
        variant: 'high',
        parts: [{ type: 'text', synthetic: true, text: expect.stringContaining('test.weakened') }],
      },
    },
  ]);
  await type('main', approval);
  await expect(reset('main')).resolves.toBeUndefined();
  expect(toasts).toEqual([expect.stringContaining('approved')]);
});
