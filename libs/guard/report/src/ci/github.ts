// Workflow commands, which GitHub Actions shows beside the lines that they name.
import type { ErrorDocument, Violation } from '@oguard/model';
import { pastable, visible } from '@oguard/util';
import { approvalIdOf } from '../verdict-parts.ts';
import { headline, type Judged } from './judged.ts';

const escaped = (text: string, special: RegExp): string => visible(text).replace(special, (each) => encodeURIComponent(each));

function command(name: string, properties: Record<string, string | number>, message: string): string {
  const pairs = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%\n:,]/g)}`);
  return `::${name} ${pairs.join(',')}::${escaped(message, /[%\n]/g)}`;
}

function annotation(violation: Violation): string {
  const { severity, rule_id, file, line, message, evidence, reproduce, next_action, needs_approval } = violation;
  return command(
    severity === 'block' ? 'error' : 'warning',
    { file, line, title: rule_id },
    [
      message,
      ...(evidence === message ? [] : [evidence]),
      `Reproduce: ${pastable(reproduce)}`,
      `Next: ${next_action}`,
      ...(needs_approval ? [`Id for --approved: ${approvalIdOf(violation)}`] : []),
    ].join('\n'),
  );
}

export function annotations(outcome: Judged | ErrorDocument): string {
  if ('error' in outcome)
    return command(
      'error',
      { title: `oguard ${outcome.error.code}` },
      `${outcome.error.message}\nNext: ${outcome.error.next_action}`,
    );
  return [...outcome.verdict.violations.map(annotation), `${headline(outcome.verdict)}.`].join('\n');
}
