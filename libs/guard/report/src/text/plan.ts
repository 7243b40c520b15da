// The text of `oguard plan`.
import type { PlanDocument } from '@oguard/model';
import { counted, listed } from '@oguard/util';
import { section } from './layout.ts';
import type { Line } from './lines.ts';

export function planLines({ mode, baseline, impact, changes, checks, skipped }: PlanDocument): Line[] {
  return [
    `Plan for ${mode} mode against ${baseline.slice(0, 10)} (risk ${impact.risk}, confidence ${impact.confidence})`,
    ...section(
      'Changed',
      changes.map(
        ({ status, path, from, symbols }) =>
          `${status.padEnd(8)} ${from ? `${from} -> ` : ''}${path}${symbols.length > 0 ? `: ${listed(symbols)}` : ''}`,
      ),
    ),
    ...section(
      'Run',
      checks.length > 0
        ? checks.map(({ id, reason, cannot_run }) => `${id}\n  ${reason}${cannot_run ? `\n  cannot run: ${cannot_run}` : ''}`)
        : ['nothing'],
    ),
    ...section(
      'Skip',
      skipped.map(
        ({ id, files, reason }) => `${id}${files.length > 0 ? ` (${counted(files.length, 'file')})` : ''}\n  ${reason}`,
      ),
    ),
    ...section('Doubts', impact.uncertainty),
  ];
}
