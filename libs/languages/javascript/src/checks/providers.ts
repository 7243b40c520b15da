import type { Command, OwnTool, ToolDriver } from '@oguard/model';
import { experimentDriver } from '../experiments/driver.ts';
import { apiDiff } from './api/provider.ts';
import { depcruise } from './boundary/provider.ts';
import { metric } from './command/metric.ts';
import { wholeCommand } from './command/provider.ts';
import { coverage } from './coverage/provider.ts';
import { junit } from './junit/provider.ts';
import { isPrettier, prettier } from './lint/prettier.ts';
import { provided } from './provided/driver.ts';
import { toolOf } from '../tools/table.ts';

const OWN: Record<OwnTool, ToolDriver> = {
  depcruise,
  'api-diff': apiDiff,
  provided,
  other: wholeCommand,
};

/** What builds a command's line and reads its result. */
export function providerOf(command: Command): ToolDriver {
  if (command.experiment) return experimentDriver;
  if (command.kind === 'metric') return metric;
  if (command.kind === 'coverage') return coverage;
  if (command.junit) return junit;
  if (isPrettier(command)) return prettier;
  return toolOf(command)?.driver ?? OWN[command.tool as keyof typeof OWN];
}
