import type { Reply } from '@oguard/model';

/** Several answers as one. A refusal outranks a question. */
export function joined(...replies: Reply[]): Reply {
  const all = (field: 'hold' | 'context' | 'notice'): string | undefined =>
    [...new Set(replies.flatMap((reply) => reply[field] ?? []))].join('\n') || undefined;
  const gates = replies.flatMap(({ gate }) => gate ?? []);
  const decision = gates.some((gate) => gate.decision === 'deny') ? 'deny' : 'ask';
  return {
    gate: gates.length > 0 ? { decision, reason: gates.map(({ reason }) => reason).join('\n') } : undefined,
    hold: all('hold'),
    context: all('context'),
    notice: all('notice'),
  };
}

/** The agent's shell may not know `oguard` by that name. What the user types as a prompt stays as it is. */
export const withProgram = (text: string, program: string): string =>
  text.replace(/(?<=^|[\s`])oguard(?= (start|check|prove|amend|except|finish|explain|plan|receipt|defer)\b)/g, () => program);
