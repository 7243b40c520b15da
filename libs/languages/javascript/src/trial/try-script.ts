// Tries a command of a package script, an Nx target or the policy.
import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Command, Trial } from '@oguard/model';
import { findInstalled, pathWithin, usesPlugAndPlay } from '@oguard/os';
import { hasHole } from '@oguard/shell';
import { shellJoin, shellQuote, unique } from '@oguard/util';
import { recognise } from '../discovery/programs.ts';
import { toolOf } from '../tools/table.ts';
import { trialAfter, type TrialPlace } from './place.ts';
import { installedAt, lackOf, programsOf, type Program } from './programs.ts';

/** Installed programs that answer `--version` and do nothing else. One such as tape would take it for a file, or run its tests. */
const TELLS_VERSION = new Set(
  `astro ava biome esbuild eslint jasmine jest karma knip nest next oxfmt oxlint prettier qunit rollup stylelint svelte-check
  tsc tsdown tsgo tsup vite vitest vue-tsc webpack`.split(/\s+/),
);
const PYTHON_TOOLS = /^(black|flake8|mypy|nox|pylint|pytest|ruff|tox)$/;

/** The programs of a command that are not on this machine. It starts none. Under Plug'n'Play, only Yarn could say. */
export const missingPrograms = (command: Command, dir: string): string[] =>
  usesPlugAndPlay(dir) ? [] : unique(programsOf(command, dir).flatMap((program) => lackOf(program) ?? []));

/** `home` is where the packages were looked for. The copy is made only if something has to start. */
export async function tryScript(command: Command, home: string, placeOf: () => TrialPlace): Promise<Trial> {
  const programs = programsOf(command, home);
  const isFromOutside = (program: Program): boolean => pathWithin(home, installedAt(program) ?? home) === undefined;
  if (programs.some(isFromOutside)) return { outcome: 'untried', reason: 'its packages are installed outside the repository' };

  const own = command.untested && command.tool === 'other' ? takenApart(command) : command;
  const tool = toolOf(own);
  if (tool) return tool.trial(placeOf(), own);
  for (const program of programs) {
    const probe = probeOf(program);
    if (!probe) continue;
    const folder = relative(join(home, command.cwd), program.cwd);
    const enter = folder ? `cd ${shellQuote(folder)} && PATH="$PWD/node_modules/.bin:$PATH" ` : '';
    const trial = trialAfter(probe.tool, await placeOf().run(enter + shellJoin(probe.words), probe.sharedAs));
    if (trial.outcome !== 'starts') return trial;
  }
  return { outcome: 'starts' };
}

/** A major version that runs whole still reads its config as the others do. */
function takenApart(command: Command): Command {
  const { line: text, launcher: words, env, cwd } = command;
  const { tool, launcher, args } = recognise({ text, words, literal: true, env, cwd, trail: [] });
  return { ...command, tool, launcher, args };
}

/** A short run of a program that has no descriptor. The same `sharedAs` means the same answer in any folder. */
interface Probe {
  tool: string;
  words: string[];
  sharedAs?: string;
}

/** Asking for its version shows a program that is too new for this Node, or a binary for another platform. */
function probeOf(program: Program): Probe | undefined {
  const { path, args } = program;
  const [flag, module = ''] = args;
  if (/^python[\d.]*$/.test(path) && flag === '-m' && PYTHON_TOOLS.test(module))
    return { tool: module, words: [path, '-m', module, '--version'], sharedAs: `${path} ${module}` };
  const installed = installedAt(program);
  if (installed && path === 'mocha') return mochaProbe(program);
  return installed && TELLS_VERSION.has(path)
    ? { tool: path, words: [path, '--version'], sharedAs: realpathSync(installed) }
    : undefined;
}

/** No flag has Mocha read its config and stop, but it publishes the function that does. */
function mochaProbe({ args, cwd }: Program): Probe | undefined {
  const reader = ['js', 'cjs'].map((ending) => findInstalled(cwd, `mocha/lib/cli/options.${ending}`)).find(Boolean);
  if (!reader || args.some(hasHole)) return undefined;
  const program = `require(${JSON.stringify(reader)}).loadOptions(${JSON.stringify(args)}); process.exit(0)`;
  return { tool: 'Mocha', words: ['node', '-e', program] };
}
