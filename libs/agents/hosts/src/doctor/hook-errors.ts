import { join } from 'node:path';
import { parseJson, readText, stateDirOf } from '@oguard/os';
import { clip } from '@oguard/util';
import type { Problem } from '../install/installer.ts';

interface Logged {
  at: string | number;
  host?: string;
  event?: string;
  error?: string;
}

const DAY_MS = 24 * 60 * 60 * 1000;

export function hookErrors(root: string): Problem[] {
  const path = join(stateDirOf(root), 'hook-errors.log');
  const recent = (readText(path) ?? '')
    .split('\n')
    .flatMap((line) => (parseJson(line) as Logged | null | undefined) ?? [])
    .filter(({ at }) => Date.now() - new Date(at).getTime() < DAY_MS);
  const last = recent.at(-1);
  if (!last) return [];
  const count = recent.length === 1 ? '1 event' : `${recent.length} events`;
  const source = [last.host, last.event].filter(Boolean).join(' ');
  return [
    {
      code: 'reduced-coverage',
      message: `Coverage is reduced: the hooks could not handle ${count} in the last day. The latest (${source}): ${clip(String(last.error), 200)}`,
      next_action: `Run \`oguard check\` for what they missed. Read ${path} for the causes, then delete it.`,
    },
  ];
}
