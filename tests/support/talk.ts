import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI } from '../../tools/scratch.mjs';
import { Agent } from './agent.ts';
import { RUNS_NOTHING } from './cases.ts';
import { Repo } from './repo.ts';
import { SINGLE } from './sources.ts';

export const DIRECTIVE = {
  version: 1,
  kind: 'test',
  claim: 'The tests pass',
  evidence: { tool: 'shell', command: 'npm test' },
  accept: [{ predicate: 'exit_code', equals: 0 }],
  blocking: 'completion',
};

export const fenced = (changes = {}) =>
  `Next:\n\n\`\`\`oguard-evidence\n${JSON.stringify({ ...DIRECTIVE, ...changes })}\n\`\`\`\n`;

/** A repository with a home of its own, where the hosts keep their histories. */
export function repoIn(mode = 'report', Kind = Repo) {
  const repo = Kind.of({ ...SINGLE, '.oguard/policy.yaml': `${RUNS_NOTHING}\nobligations: { mode: "${mode}" }\n` });
  repo.env.HOME = join(repo.outside, 'home');
  return repo;
}

export async function promise(repo, directive, ...flags) {
  const { child, ended } = repo.start(process.execPath, [CLI, 'promise', ...flags], { input: true });
  child.stdin.end(JSON.stringify(directive));
  const { exit, stdout } = await ended;
  return { ...JSON.parse(stdout), exit };
}

/** One conversation of Claude Code, with its history file. Its subclasses do the same as the other hosts. */
class Claude extends Agent {
  calls = 0;

  get path() {
    return join(this.repo.env.HOME, '.claude/projects', this.repo.dir.replace(/[^a-zA-Z0-9]/g, '-'), `${this.id}.jsonl`);
  }

  record(...records) {
    mkdirSync(dirname(this.path), { recursive: true });
    appendFileSync(this.path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  }

  assistant(content, { model = 'claude-x', ...markers } = {}) {
    this.record({ type: 'assistant', sessionId: this.id, cwd: this.repo.dir, ...markers, message: { model, content } });
  }

  send(name, fields = {}) {
    return super.send(name, { transcript_path: this.path, ...fields });
  }

  open(_markers = {}) {
    this.record();
  }

  say(text, markers = {}): unknown {
    return this.assistant([{ type: 'text', text }], markers);
  }

  /** `exit: null` is a result with no exit status. */
  async shell(command, { exit = 0, output = '', call = `call-${++this.calls}`, ...input } = {}) {
    this.assistant([{ type: 'tool_use', id: call, name: 'Bash', input: { command } }]);
    const tool = { tool_name: 'Bash', tool_input: { command, ...input }, tool_use_id: call };
    await this.send('PreToolUse', tool);
    return exit
      ? this.send('PostToolUseFailure', { ...tool, error: `Exit code ${exit}\n${output}` })
      : this.send('PostToolUse', { ...tool, tool_response: { stdout: output, stderr: '', interrupted: exit === null } });
  }

  receipt() {
    if (this.repo.receipt) return this.repo.receipt(this.host, this.id);
    return this.repo.run('receipt', '--host', this.host, '--session', this.id);
  }

  replaceHistory(text) {
    writeFileSync(this.path, text);
  }
}

class Codex extends Claude {
  get path() {
    return join(this.repo.env.HOME, `.codex/sessions/2026/01/02/rollout-${this.id}.jsonl`);
  }

  open({ originator = 'codex-tui' } = {}) {
    this.record({ type: 'session_meta', payload: { id: this.id, cwd: this.repo.dir, originator, source: 'vscode' } });
  }

  say(text) {
    this.record({
      type: 'response_item',
      payload: { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] },
    });
  }

  async shell(command, { exit = 0, output = '', call = `call-${++this.calls}` } = {}) {
    this.record({ type: 'response_item', payload: { type: 'function_call', call_id: call, arguments: command } });
    const tool = { tool_name: 'Bash', tool_input: { command }, tool_use_id: call };
    await this.send('PreToolUse', tool);
    const item = { type: 'CommandExecution', id: call, exit_code: exit, aggregated_output: output };
    if (exit !== null) this.record({ type: 'event_msg', payload: { type: 'item_completed', item } });
    return this.send('PostToolUse', { ...tool, tool_response: output });
  }
}

class OpenCode extends Claude {
  async call(hook, fields) {
    const { stdout } = await this.raw(JSON.stringify({ hook, directory: this.repo.dir, ...fields }));
    const { reason, context, notice } = JSON.parse(stdout || '{}');
    return JSON.parse(JSON.stringify({ hold: reason, model: context, user: notice }));
  }

  bus(type, fields = {}) {
    return this.call('event', { event: { type, properties: { sessionID: this.id } }, ...fields });
  }

  open() {}

  start() {
    return this.bus('session.created');
  }

  prompt(text = 'Go on') {
    return this.call('chat.message', { input: { sessionID: this.id }, output: { parts: [{ type: 'text', text }] } });
  }

  say(text, markers = {}) {
    return this.call('experimental.text.complete', { input: { sessionID: this.id }, output: { text }, ...markers });
  }

  async shell(command, { exit = 0, output = '', call = `call-${++this.calls}` } = {}) {
    const input = { sessionID: this.id, tool: 'bash', callID: call, args: { command } };
    await this.call('tool.execute.before', { input, output: { args: { command } } });
    return this.call('tool.execute.after', { input, output: { output, metadata: { exit } } });
  }

  before(command) {
    return this.call('tool.execute.before', { input: { sessionID: this.id, tool: 'bash' }, output: { args: { command } } });
  }

  used(tool) {
    return this.call('tool.execute.after', { input: { sessionID: this.id, tool: tool.toLowerCase() }, output: {} });
  }

  stop(text = 'Done.') {
    return this.bus('session.idle', { text });
  }
}

export const HOSTS = ['claude', 'codex', 'opencode'];

/** A conversation that no hook has seen yet. */
export function unseen(repo, host = 'claude', id = 'one', markers = {}) {
  const talk = new { claude: Claude, codex: Codex, opencode: OpenCode }[host](repo, host, id);
  talk.open(markers);
  return talk;
}

export async function talkIn(repo, host = 'claude', id = 'one', markers = {}) {
  const talk = unseen(repo, host, id, markers);
  await talk.start();
  await talk.prompt();
  return talk;
}
