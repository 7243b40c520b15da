// Built apart, so that a check with nothing new loads little else.
import { sameVerdict } from '@oguard/engine';
import { compact } from '@oguard/report';
import { exitCodeOf, jsonLine } from '../answers.ts';

export function answer(): boolean {
  const verdict = sameVerdict(process.cwd());
  if (!verdict) return false;
  const flags = process.argv.slice(2).join(' ');
  process.stdout.on('error', () => {}).write(jsonLine(flags.includes('--full') ? verdict : compact(verdict)));
  process.exitCode = exitCodeOf(verdict, /fail-on.block(?!.*fail-on)/.test(flags) ? 'block' : 'warn');
  return true;
}
