// The runners, linters and compilers that the guard can point at chosen files. Any other program runs whole.
import type { Command } from '@oguard/model';
import { astroCheck } from './astro-check/descriptor.ts';
import { biome } from './biome/descriptor.ts';
import { bunTest } from './bun-test/descriptor.ts';
import type { CompilerDescriptor, Framework, LinterDescriptor, RunnerDescriptor, ToolDescriptor } from './descriptor.ts';
import { eslint } from './eslint/descriptor.ts';
import { jest } from './jest/descriptor.ts';
import { mocha } from './mocha/descriptor.ts';
import { ngc } from './ngc/descriptor.ts';
import { nodeTest } from './node-test/descriptor.ts';
import { oxlint } from './oxlint/descriptor.ts';
import { playwright } from './playwright/descriptor.ts';
import { svelteCheck } from './svelte-check/descriptor.ts';
import { tsc } from './tsc/descriptor.ts';
import { vitest } from './vitest/descriptor.ts';

export const TOOLS: Record<string, ToolDescriptor> = {
  vitest,
  jest,
  mocha,
  'node-test': nodeTest,
  'bun-test': bunTest,
  playwright,
  tsc,
  'svelte-check': svelteCheck,
  'astro-check': astroCheck,
  ngc,
  eslint,
  oxlint,
  biome,
};

export const toolOf = ({ tool }: Pick<Command, 'tool'>): ToolDescriptor | undefined => TOOLS[tool];

export function runnerOf(command: Pick<Command, 'tool'>): RunnerDescriptor | undefined {
  const tool = toolOf(command);
  return tool?.kind === 'test' ? tool : undefined;
}

export function compilerOf(command: Pick<Command, 'tool'>): CompilerDescriptor | undefined {
  const tool = toolOf(command);
  return tool?.kind === 'typecheck' ? tool : undefined;
}

export const frameworkOf = (command: Pick<Command, 'tool'>): Framework | undefined => compilerOf(command)?.framework;

export function linterOf(command: Pick<Command, 'tool'>): LinterDescriptor | undefined {
  const tool = toolOf(command);
  return tool?.kind === 'lint' ? tool : undefined;
}
