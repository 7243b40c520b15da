import type { ToolDriver, Command, Tool } from '@oguard/model';
import { apiDiff } from './api/provider.ts';
import { depcruise } from './boundary/provider.ts';
import { metric } from './command/metric.ts';
import { wholeCommand } from './command/provider.ts';
import { coverage } from './coverage/provider.ts';
import { jest } from './jest/provider.ts';
import { biome, oxlint } from './lint/annotations.ts';
import { eslint, withExtensions } from './lint/eslint.ts';
import { isPrettier, prettier } from './lint/prettier.ts';
import { nodeTest } from './node-test/provider.ts';
import { provided } from './provided/driver.ts';
import { driverOf } from './tool.ts';
import { tsc } from './typecheck/provider.ts';
import { vitest } from './vitest/provider.ts';

const PROVIDERS: Record<Tool, ToolDriver> = {
  vitest: driverOf(vitest),
  jest: driverOf(jest),
  'node-test': driverOf(nodeTest),
  tsc: driverOf(tsc),
  eslint: withExtensions(driverOf(eslint)),
  oxlint: driverOf(oxlint),
  biome: driverOf(biome),
  depcruise,
  'api-diff': apiDiff,
  provided,
  other: wholeCommand,
};

export function providerOf(command: Command): ToolDriver {
  if (command.kind === 'metric') return metric;
  if (command.kind === 'coverage') return coverage;
  return isPrettier(command) ? prettier : PROVIDERS[command.tool];
}
