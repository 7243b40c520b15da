// The hooks in the test's own process: real hosts, handlers and SQLite, with stand-ins for git, the policy and the engine.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { logCall } from '@oguard/conversation';
import { HOSTS, senderOf } from '@oguard/hosts';
import { stateDirOf } from '@oguard/os';
import { readReceipt } from '@oguard/promises';
import { Store } from '@oguard/store';
import { onTestFinished, vi } from 'vitest';
import { isAboutObjective } from '../../libs/agents/hooks/src/blame.ts';
import { HookContext } from '../../libs/agents/hooks/src/context.ts';
import { dispatch } from '../../libs/agents/hooks/src/dispatch.ts';

export const finding = (rule_id, more = {}) => ({
  id: rule_id,
  rule_id,
  severity: 'block',
  file: 'src/add.js',
  line: 1,
  message: 'It is wrong.',
  evidence: 'It is wrong.',
  reproduce: 'oguard check',
  next_action: 'Mend it.',
  ...more,
});

/** A tree's id is the JSON of how often each of its files was changed. */
const BASELINE = { commit: 'first', tree: '{}' };

const LISTS = ['checks', 'pending', 'acceptance', 'proofs', 'not_checked', 'deferred_to_ci', 'unverified_constraints'];

/** Give it to `Agent` or `talkIn` in place of a `Repo`. */
export class SimulatedRepo {
  outside = realpathSync(mkdtempSync(join(tmpdir(), 'og-test-')));
  dir = join(this.outside, 'repo');
  begunIn = this.dir;
  env = { HOME: join(this.outside, 'home') };
  files = {};
  /** What each check finds, or throws. */
  violations = [];
  error = undefined;
  /** Other fields of each verdict. */
  more = {};
  trees = {
    worktree: () => JSON.stringify(this.files),
    exists: () => true,
    changes: (from, to) =>
      Object.entries(JSON.parse(to)).flatMap(([path, version]) => (JSON.parse(from)[path] === version ? [] : [{ path }])),
  };

  /** `test-gap` must stay among the watchers that are `off`, as its homework starts a process. */
  constructor({ mode = 'report', off = ['test-gap', 'unvalidated-completion'] } = {}) {
    this.settings = { mode, protectedBranches: [], off: { now: off, committed: off } };
    for (const folder of [join(this.dir, '.git'), stateDirOf(this.dir)]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(this.dir, '.git/HEAD'), 'ref: refs/heads/main\n');
    this.store = new Store(stateDirOf(this.dir));
    for (const name of Object.keys(process.env))
      if (/^(CLAUDE|CODEX|OPENCODE|COPILOT|GEMINI|CURSOR|OGUARD)_/.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv('OGUARD_AHEAD', 'off');
    vi.stubEnv('HOME', this.env.HOME);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() });
    onTestFinished(() => {
      vi.useRealTimers();
      vi.unstubAllEnvs();
      this.store.close();
      rmSync(this.outside, { recursive: true });
    });
  }

  change(path) {
    this.files[path] = (this.files[path] ?? 0) + 1;
    return this;
  }

  /** What `Agent.edit` calls. */
  edit(path) {
    return this.change(path);
  }

  finds(...violations) {
    this.violations = violations;
    return this;
  }

  /** Opens a session, for an agent or for nobody yet. */
  declare(agent?, goal = 'The task') {
    const conversation = agent && `${agent.host}:${agent.id}`;
    const contract = { kind: 'refactor', goal, acceptance: [], constraints: [], scope: { expected: [], sensitive: [] } };
    const session = { id: 'session', state: 'open', contract, baseline: BASELINE, startedAt: Date.now(), conversation };
    this.store.sessions.save(session, 'started');
    return this;
  }

  /** For the functions of guard/promises. */
  get promiseContext() {
    const { dir: root, store, trees } = this;
    return { root, store, trees, mask: (text) => text, obligationMode: async () => this.settings.mode };
  }

  async receipt(host, conversationId) {
    const { receipt, obligations, diagnostics } = await readReceipt(this.promiseContext, { host, conversationId });
    const timeless = diagnostics.map(({ code, message, count, active }) => ({ code, message, count, active }));
    return { ...receipt, obligations, diagnostics: timeless };
  }

  /** Each call comes a second after the last. A fault that the hook would log fails the test, unless it is `error`. */
  async callHook(named, input) {
    vi.setSystemTime(Date.now() + 1000);
    const payload = JSON.parse(input);
    const hostName = senderOf(named, payload);
    const host = HOSTS.get(hostName);
    const event = host?.parse(payload);
    if (!event) return { exit: 0, stdout: '' };
    const hook = new SimulatedHook(this, { ...event, project: this.begunIn }, hostName, host);
    const documents = [host.render(await dispatch(hook), payload) ?? []].flat();
    hook.noteAnswered();
    logCall(this.dir, event.type, hook.call);
    return { exit: 0, stdout: documents.map((document) => JSON.stringify(document)).join('\n') };
  }
}

class SimulatedHook extends HookContext {
  constructor(repo, event, hostName, host) {
    super(event, hostName, host, false);
    this.repo = repo;
  }

  get store() {
    return this.repo.store;
  }

  get trees() {
    return this.repo.trees;
  }

  get mask() {
    return (text) => text;
  }

  sign() {
    return this.trees.worktree();
  }

  head() {
    return BASELINE;
  }

  taskStart() {
    return BASELINE;
  }

  session() {
    return this.store.sessions.open()[0];
  }

  async settings() {
    return this.repo.settings;
  }

  /** Only the objective's check finds what is about the objective. */
  async check(mode, work) {
    const { error, files, more } = this.repo;
    if (error) throw error;
    const session = work === 'objective' ? this.session() : undefined;
    const violations = this.repo.violations.filter((violation) => session || !isAboutObjective(violation));
    const verdict = {
      status: violations.some(({ severity }) => severity === 'block') ? 'block' : 'pass',
      mode,
      kind: session?.contract.kind ?? 'discovery',
      baseline: BASELINE.commit,
      violations,
      session: session?.id ?? null,
      impact: { files: Object.keys(files), symbols: [], risk: 'medium' },
      ...Object.fromEntries(LISTS.map((name) => [name, []])),
      complete: true,
      duration_ms: 0,
      ...more,
    };
    if (session) this.store.sessions.saveVerdict(session.id, verdict);
    return verdict;
  }

  log(error) {
    if (error !== this.repo.error) throw error;
  }
}
