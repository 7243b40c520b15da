// The hook format that Claude Code defined and Codex took over.
import type { BackgroundTask, HookEvent, Reply, ToolResult, ToolUse } from '@oguard/model';
import { objectAt, objectsAt, optionalText, textAt, textsIn, unknownEvent, type Fields } from './fields.ts';

const OF_NO_CONCERN =
  /^(PermissionRequest|PermissionDenied|PostToolBatch|Notification|Subagent(Start|Stop)|(Pre|Post)Compact|Interrupt|StopFailure)$/;

/** Claude Code's apps hand on what a person types through its SDK. */
const APPS = /^(claude-desktop|claude-vscode|local-agent)/;

/** Any `source` that is not known to be a person is none. Some versions send no `source` at all. */
function senderOf(payload: Fields): HookEvent<'prompt'>['sentBy'] {
  const source = optionalText(payload, 'source') ?? 'user';
  if (source === 'sdk') return APPS.test(process.env.CLAUDE_CODE_ENTRYPOINT ?? '') ? undefined : 'script';
  return source === 'user' ? undefined : 'host';
}

/** Undefined where the host does not tell. */
function backgroundOf(payload: Fields): BackgroundTask[] | undefined {
  if (!Array.isArray(payload.background_tasks)) return undefined;
  const running = objectsAt(payload, 'background_tasks').filter(
    (task) => !/^(completed|failed|cancelled|killed|stopped)$/.test(optionalText(task, 'status') ?? ''),
  );
  const tasks = running.map((task): BackgroundTask => ({
    kind: /agent|teammate|workflow/.test(optionalText(task, 'type') ?? '') ? 'agent' : 'command',
    command: optionalText(task, 'command') ?? optionalText(task, 'description'),
  }));
  return objectsAt(payload, 'session_crons').length > 0 ? [...tasks, { kind: 'timer' }] : tasks;
}

export function parseEvent(
  payload: Fields,
  toolOf: (name: string, input: Fields) => ToolUse,
  resultOf: (payload: Fields) => ToolResult,
): HookEvent | undefined {
  const name = textAt(payload, 'hook_event_name');
  if (OF_NO_CONCERN.test(name)) return undefined;
  const base = {
    conversationId: optionalText(payload, 'session_id') ?? 'unknown',
    cwd: optionalText(payload, 'cwd') ?? process.cwd(),
    transcript: optionalText(payload, 'transcript_path'),
    // A subagent may be another model.
    who: payload.agent_id
      ? {}
      : { model: optionalText(payload, 'model'), effort: optionalText(objectAt(payload, 'effort'), 'level') },
  };
  const call = optionalText(payload, 'tool_use_id');
  const tool = (): ToolUse => toolOf(textAt(payload, 'tool_name'), objectAt(payload, 'tool_input'));
  switch (name) {
    case 'SessionStart': {
      const source = optionalText(payload, 'source') ?? 'startup';
      return {
        ...base,
        type: 'session.start',
        source: /^(startup|clear)$/.test(source) ? 'new' : source === 'compact' ? source : 'resume',
      };
    }
    case 'UserPromptSubmit':
      // A subagent's prompt was written by the agent, and begins no round of the user's.
      return payload.agent_id
        ? undefined
        : { ...base, type: 'prompt', text: textAt(payload, 'prompt'), sentBy: senderOf(payload) };
    case 'MessageDisplay':
      // Of a message that comes in pieces, the history has the whole.
      return payload.final === true && payload.index === 0
        ? { ...base, type: 'text', text: textAt(payload, 'delta') }
        : undefined;
    case 'PreToolUse':
      return { ...base, type: 'tool.before', tool: tool(), call, texts: textsIn(payload.tool_input) };
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return { ...base, type: 'tool.after', tool: tool(), call, result: () => resultOf(payload) };
    case 'Stop':
      return {
        ...base,
        type: 'stop',
        text: optionalText(payload, 'last_assistant_message') ?? '',
        background: backgroundOf(payload),
      };
    case 'SessionEnd':
      return { ...base, type: 'session.end' };
    default:
      throw unknownEvent(name);
  }
}

/** It never says `allow`, which would skip the user's own permission prompt, and has no key that Codex would refuse. */
export function renderReply({ gate, hold, context, notice }: Reply, payload: Fields): object | undefined {
  const specific = {
    ...(gate ? { permissionDecision: gate.decision, permissionDecisionReason: gate.reason } : {}),
    ...(context && !hold ? { additionalContext: context } : {}),
  };
  const reply = {
    ...(Object.keys(specific).length > 0 ? { hookSpecificOutput: { hookEventName: payload.hook_event_name, ...specific } } : {}),
    ...(hold ? { decision: 'block', reason: [hold, context].filter(Boolean).join('\n') } : {}),
    ...(notice ? { systemMessage: notice } : {}),
  };
  return Object.keys(reply).length > 0 ? reply : undefined;
}
