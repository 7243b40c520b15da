import { join } from 'node:path';
import { ROOT } from '../../tools/scratch.mjs';

export const HOOK = join(ROOT, 'dist/hook.cjs');

/** One conversation of Claude Code or Codex, as its hook calls. A reply is reduced to who is told what. */
export class Agent {
  constructor(
    public repo,
    public host = 'claude',
    public id = 'one',
    public options = {},
  ) {}

  async raw(input) {
    // Some repositories answer in this process.
    if (this.repo.callHook) return this.repo.callHook(this.host, input, this.options);
    const { env, args = [], begunIn } = this.options;
    const { child, ended } = this.repo.start(process.execPath, [HOOK, this.host, ...args], {
      input: true,
      cwd: begunIn,
      env: { OGUARD_EDIT_BUDGET: '200', ...env },
    });
    child.stdin.end(input);
    return ended;
  }

  async send(hook_event_name, fields = {}) {
    const { exit, stdout, stderr } = await this.raw(
      JSON.stringify({ session_id: this.id, cwd: this.options.cwd ?? this.repo.dir, hook_event_name, ...fields }),
    );
    if (exit !== 0) throw new Error(`The hook exited with ${exit}: ${stderr}`);
    const { hookSpecificOutput: specific = {}, decision, reason, systemMessage } = JSON.parse(stdout || '{}');
    const reply = {
      ...(specific.permissionDecision ? { [specific.permissionDecision]: specific.permissionDecisionReason } : {}),
      ...(decision === 'block' ? { hold: reason } : {}),
      model: specific.additionalContext,
      user: systemMessage,
    };
    return JSON.parse(JSON.stringify(reply));
  }

  start(source = 'startup') {
    return this.send('SessionStart', { source });
  }

  prompt(prompt = 'Go on') {
    return this.send('UserPromptSubmit', { prompt });
  }

  before(command) {
    return this.send('PreToolUse', { tool_name: 'Bash', tool_input: { command } });
  }

  ran(command) {
    return this.send('PostToolUse', { tool_name: 'Bash', tool_input: { command } });
  }

  used(tool_name) {
    return this.send('PostToolUse', { tool_name, tool_input: {} });
  }

  edit(...change) {
    this.repo.edit(...change);
    return this.used(this.host === 'codex' ? 'apply_patch' : 'Edit');
  }

  stop(last_assistant_message = 'Done.', stop_hook_active = false, more = {}) {
    return this.send('Stop', { last_assistant_message, stop_hook_active, ...more });
  }
}

/** A conversation that has had its first prompt, and has declared an objective if `flags` give one. */
export async function begin(repo, host = 'claude', ...flags) {
  const agent = new Agent(repo, host);
  await agent.start();
  await agent.prompt();
  if (flags.length > 0) await repo.run('start', '--goal', 'The task', ...flags);
  return agent;
}
