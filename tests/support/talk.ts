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

/** A host that gives a held stop's reason to the agent as a prompt, and tells the hooks of that prompt. */
class Echoing extends Claude {
  /** The last line of each hold, which marks it as the guard's. */
  static SIGNATURE = /\n\(This is from oguard.*$/;

  async answers(payload) {
    const { stdout } = await this.raw(JSON.stringify(payload));
    return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  }

  async held(reply) {
    if (!reply.hold) return reply;
    await this.prompt(reply.hold);
    return { ...reply, hold: reply.hold.replace(Echoing.SIGNATURE, '') };
  }

  used(name) {
    return this.tool('after', name === 'Edit' ? this.editTool : name, {}, {});
  }

  before(command) {
    return this.tool('before', this.shellTool, { command });
  }

  async shell(command, { exit = 0, output = '' } = {}) {
    await this.before(command);
    return this.tool('after', this.shellTool, { command }, this.resultOf(exit, output));
  }
}

const defined = (reply) => JSON.parse(JSON.stringify(reply));

class Copilot extends Echoing {
  shellTool = 'bash';
  editTool = 'edit';

  get path() {
    return join(this.repo.env.HOME, `.copilot/session-state/${this.id}/events.jsonl`);
  }

  open() {
    this.record({ type: 'session.start', data: { sessionId: this.id, context: { cwd: this.repo.dir } } });
  }

  async call(fields) {
    const lines = await this.answers({ sessionId: this.id, timestamp: Date.now(), cwd: this.repo.dir, ...fields });
    const {
      permissionDecision = 'none',
      permissionDecisionReason,
      reason,
      additionalContext,
      message,
    } = Object.assign({}, ...lines);
    return defined({ [permissionDecision]: permissionDecisionReason, hold: reason, model: additionalContext, user: message });
  }

  start() {
    return this.call({ source: 'new' });
  }

  prompt(prompt = 'Go on') {
    return this.call({ prompt });
  }

  say(content) {
    this.record({ type: 'assistant.message', data: { content } });
  }

  resultOf(exit, output) {
    const last = exit === null ? 'command started in background with shellId: 0' : `shellId: 0 completed with exit code ${exit}`;
    return { resultType: 'success', textResultForLlm: `${output}\n<${last}>` };
  }

  tool(_when, toolName, toolArgs, toolResult) {
    return this.call({ toolName, toolArgs, toolResult });
  }

  async stop(text = 'Done.') {
    this.say(text);
    return this.held(await this.call({ transcriptPath: this.path, stopReason: 'end_turn' }));
  }
}

class Gemini extends Echoing {
  shellTool = 'run_shell_command';
  editTool = 'replace';
  said = [];

  get path() {
    return join(this.repo.env.HOME, `.gemini/tmp/repo/chats/session-${this.id}.jsonl`);
  }

  open() {
    this.record({ sessionId: this.id, kind: 'main' });
    writeFileSync(join(this.path, '../../.project_root'), this.repo.dir);
  }

  async call(hook_event_name, fields) {
    const common = { session_id: this.id, transcript_path: this.path, cwd: this.repo.dir, hook_event_name };
    const [{ reason, hookSpecificOutput, systemMessage } = {}] = await this.answers({ ...common, ...fields });
    const refusal = hook_event_name === 'AfterAgent' ? 'hold' : 'deny';
    return defined({ [refusal]: reason, model: hookSpecificOutput?.additionalContext, user: systemMessage });
  }

  start() {
    return this.call('SessionStart', { source: 'startup' });
  }

  prompt(prompt = 'Go on') {
    return this.call('BeforeAgent', { prompt });
  }

  say(content) {
    this.said.push(content);
    this.record({ type: 'gemini', content });
  }

  resultOf(exit, output) {
    const ended = `Output: ${output || '(empty)'}${exit ? `\nExit Code: ${exit}` : ''}\nProcess Group PGID: 7`;
    return {
      llmContent: `<untrusted_context>\n${exit === null ? 'Command was cancelled by user' : ended}\n</untrusted_context>`,
    };
  }

  tool(when, tool_name, tool_input, tool_response) {
    return this.call(when === 'before' ? 'BeforeTool' : 'AfterTool', { tool_name, tool_input, tool_response });
  }

  async stop(text = 'Done.') {
    this.say(text);
    return this.held(await this.call('AfterAgent', { prompt_response: this.said.join('\n') }));
  }
}

/** Its payloads are in the shape of its docs, and were not recorded. */
class Cursor extends Echoing {
  shellTool = 'Shell';
  editTool = 'Write';
  generation = 0;

  open() {}

  async call(hook_event_name, fields = {}) {
    const [{ agent_message, followup_message, additional_context, user_message } = {}] = await this.answers({
      conversation_id: this.id,
      generation_id: String(this.generation),
      hook_event_name,
      cursor_version: '3.7.21',
      workspace_roots: [this.repo.dir],
      transcript_path: null,
      ...fields,
    });
    return defined({
      deny: agent_message,
      hold: followup_message,
      model: additional_context,
      user: agent_message ? undefined : user_message,
    });
  }

  start() {
    return this.call('sessionStart', { session_id: this.id });
  }

  prompt(prompt = 'Go on') {
    this.generation++;
    return this.call('beforeSubmitPrompt', { prompt });
  }

  say(text) {
    return this.call('afterAgentResponse', { text });
  }

  resultOf(exit, stdout) {
    return { exitCode: exit ?? undefined, stdout };
  }

  tool(when, tool_name, tool_input, result) {
    const fields = { tool_name, tool_input, tool_output: JSON.stringify(result), cwd: '' };
    return this.call(when === 'before' ? 'preToolUse' : 'postToolUse', fields);
  }

  async stop(text = 'Done.') {
    await this.say(text);
    return this.held(await this.call('stop', { status: 'completed', loop_count: 0 }));
  }
}

const TALKS = { claude: Claude, codex: Codex, opencode: OpenCode, copilot: Copilot, gemini: Gemini, cursor: Cursor };

export const HOSTS = Object.keys(TALKS);

/** A conversation that no hook has seen yet. */
export function unseen(repo, host = 'claude', id = 'one', markers = {}) {
  const talk = new TALKS[host](repo, host, id);
  talk.open(markers);
  return talk;
}

export async function talkIn(repo, host = 'claude', id = 'one', markers = {}) {
  const talk = unseen(repo, host, id, markers);
  await talk.start();
  await talk.prompt();
  return talk;
}
