// A scripted agent that talks to the hooks as Claude Code does. It learns the guard's commands from what the hooks tell it.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { ROOT } from '../../tools/scratch.mjs';
import { idle } from '../guard.mjs';
import { applyStep } from './steps.mjs';

const HOOK = join(ROOT, 'dist/hook.cjs');

/** `transcript` has an entry for each prompt, command, stop and reply, in order. */
export class Agent {
  transcript = [];
  #id = randomUUID();
  #calls = 0;
  #greeting = '';
  /** What the hook said to the latest prompt. */
  #advice = '';

  /** `home` is an empty folder, so that no settings of this machine apply. */
  constructor({ dir, env }, home) {
    this.options = { cwd: dir, env: { ...env, HOME: home }, encoding: 'utf8' };
  }

  async play(turns) {
    this.#greeting = this.#hook('SessionStart', { source: 'startup' }, 'greeting').context;
    for (const { byUser = [], prompt, steps, says } of turns) {
      for (const step of byUser) applyStep(this.options.cwd, step);
      if (prompt) {
        this.#note('prompt', prompt);
        this.#advice = this.#hook('UserPromptSubmit', { prompt }).context;
      }
      for (const step of steps) {
        this.#take(step);
        // A model takes longer over its next step than the guard's background work does.
        await idle(this.options.cwd);
      }
      this.#note('stop', says);
      this.#hook('Stop', { stop_hook_active: !prompt, last_assistant_message: says, background_tasks: [] });
    }
    this.#hook('SessionEnd', { reason: 'other' });
    return this.transcript;
  }

  #note(type, text) {
    if (text) this.transcript.push({ type, text });
  }

  #hook(event, fields, contextType = 'context') {
    const payload = { session_id: this.#id, cwd: this.options.cwd, hook_event_name: event, ...fields };
    const { status, stdout, stderr } = spawnSync('node', [HOOK, 'claude'], { ...this.options, input: JSON.stringify(payload) });
    if (status !== 0) throw new Error(`The ${event} hook ended with ${status}: ${stderr}`);
    const { reason, systemMessage, hookSpecificOutput = {} } = JSON.parse(stdout || '{}');
    const { additionalContext: context = '', permissionDecisionReason } = hookSpecificOutput;
    // Whatever sends a stopping agent back, or stands in a tool's way, is a hold.
    this.#note(event === 'Stop' ? 'hold' : contextType, context);
    this.#note('hold', reason ?? permissionDecisionReason);
    this.#note('notice', systemMessage);
    return { context };
  }

  #useTool(tool_name, tool_input, work) {
    const call = { tool_name, tool_input, tool_use_id: `toolu_${++this.#calls}` };
    this.#hook('PreToolUse', call);
    this.#hook('PostToolUse', { ...call, tool_response: work() ?? {} });
  }

  #take(step) {
    const { cwd } = this.options;
    if (step.guard) return this.#runGuard(this.#commandFor(step));
    this.#note('edit', step.command ?? step.file);
    const change = () => applyStep(cwd, step);
    if (step.command) return this.#useTool('Bash', { command: step.command }, change);
    const file_path = join(cwd, step.file);
    return step.was === undefined
      ? this.#useTool('Write', { file_path, content: step.now }, change)
      : this.#useTool('Edit', { file_path, old_string: step.was, new_string: step.now }, change);
  }

  /** Undefined if there is nothing to run. */
  #commandFor({ guard, kind, goal, criteria }) {
    const [, program, shown] = /^\s*(.+) start (--goal.*)/m.exec(this.#greeting) ?? [];
    if (!program) throw new Error(`The greeting does not show how to declare an objective: ${this.#greeting}`);
    if (guard === 'abandon') return `${program} finish --abandon`;
    if (guard === 'resume') return /`([^`]+ check)`/.exec(this.#advice)?.[1];
    const flags = shown
      .replace('TEXT', goal)
      .replace(/(?<=--kind )\S+/, kind)
      .replace(/ \[(--acceptance) .*?\]/, (_, flag) => criteria.map((criterion) => ` ${flag} "${criterion}"`).join(''));
    return `${program} start ${flags}${this.#advice.includes('--replace') ? ' --replace' : ''}`;
  }

  #runGuard(command) {
    if (!command) return;
    this.#note('command', command);
    this.#useTool('Bash', { command }, () => {
      const { status, stdout, stderr } = spawnSync('sh', ['-c', command], this.options);
      if (![0, 2, 3].includes(status)) throw new Error(`${command} ended with ${status}: ${stdout}${stderr}`);
      this.#note('output', (stdout + stderr).trim());
      return { stdout, stderr };
    });
  }
}
