import { Command } from 'commander';
import { act } from './commands/act.ts';
import { amend } from './commands/amend.ts';
import { backfill } from './commands/backfill.ts';
import { cancel } from './commands/cancel.ts';
import { check } from './commands/check.ts';
import { contract } from './commands/contract.ts';
import { approvals, approve, reject, revoke } from './commands/decide.ts';
import { defer } from './commands/defer.ts';
import { doctor } from './commands/doctor.ts';
import { except } from './commands/except.ts';
import { explain } from './commands/explain.ts';
import { finish } from './commands/finish.ts';
import { hook } from './commands/hook.ts';
import { init } from './commands/init.ts';
import { install } from './commands/install.ts';
import { instructions } from './commands/instructions.ts';
import { learn } from './commands/learn.ts';
import { mcp } from './commands/mcp.ts';
import { merge } from './commands/merge.ts';
import { plan } from './commands/plan.ts';
import { policy } from './commands/policy.ts';
import { promise } from './commands/promise.ts';
import { prove } from './commands/prove.ts';
import { receipt } from './commands/receipt.ts';
import { report } from './commands/report.ts';
import { start } from './commands/start.ts';
import { stats } from './commands/stats.ts';
import { status } from './commands/status.ts';
import { ui } from './commands/ui.ts';
import { uninstall } from './commands/uninstall.ts';
import { ignoreCaseOfChoices } from './options.ts';
import { formatOption, refuseCiFormat } from './output.ts';

/** In the order of the help. */
const COMMANDS = [
  start,
  check,
  install,
  prove,
  status,
  cancel,
  finish,
  plan,
  merge,
  learn,
  explain,
  ui,
  report,
  contract,
  amend,
  except,
  init,
  approve,
  reject,
  revoke,
  approvals,
  policy,
  promise,
  defer,
  receipt,
  backfill,
  act,
  stats,
  instructions,
  doctor,
  uninstall,
  mcp,
  hook,
];

export function createProgram(version: string): Command {
  const program = new Command('oguard')
    .description('Tells a coding agent what its change broke and what is left to prove.')
    .version(version)
    .addOption(formatOption())
    .configureHelp({ showGlobalOptions: true })
    // Errors are printed once, by `index.ts`, in the format that was asked for.
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .hook('preAction', (_program, command) => refuseCiFormat(command.name()))
    .addHelpText(
      'after',
      '\nExample:\n  oguard start --kind bugfix --goal "Stop the crash on old coupons"\n  oguard check\n  oguard finish\n\nExit codes: 0 pass, 1 error, 2 block, 3 warn.',
    );
  for (const register of COMMANDS) register(program);
  ignoreCaseOfChoices(program);
  return program;
}
