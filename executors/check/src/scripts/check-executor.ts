import type { ExecutorContext } from '@nx/devkit';
import { runCheck } from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import type { Mode, Work } from '@oguard/model';
import { compact, errorLines, plainText, safeText, verdictLines, writeVerdictFile } from '@oguard/report';
import { errorDocument } from '@oguard/util';

interface Options {
  mode?: Mode;
  contract?: string;
  base?: string;
  outputFile?: string;
  affected?: boolean;
  budget?: number;
  conversation?: string;
  work?: Work;
}

/** Nx has no exit code for a warning, so a complete one counts as success. */
export default async function checkExecutor(options: Options, context: ExecutorContext): Promise<{ success: boolean }> {
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());
  const base = options.base ?? (options.affected ? baseOfAffected(context) : undefined);
  const request = {
    cwd: context.root,
    mode: options.mode ?? 'fast',
    contract: options.contract,
    base,
    conversation: options.conversation,
    work: options.work,
    budgetMs: 1000 * (options.budget ?? Infinity),
    cache: true,
    signal: interrupt.signal,
  };
  const outcome = await runCheck(request, stepGate).catch(errorDocument);
  if (options.outputFile) writeVerdictFile(context.root, options.outputFile, `${JSON.stringify(outcome, null, 2)}\n`);
  console.log(safeText(plainText(outcome.status === 'error' ? errorLines(outcome) : verdictLines(compact(outcome)))));
  return { success: outcome.status !== 'error' && outcome.status !== 'block' && outcome.complete };
}

/** In the order in which `nx affected` looks. */
function baseOfAffected({ nxJsonConfiguration: config }: ExecutorContext): string {
  const older = (config as { affected?: { defaultBase?: string } }).affected;
  return process.env.OGUARD_NX_BASE || process.env.NX_BASE || (config.defaultBase ?? older?.defaultBase ?? 'main');
}
