// Tries a command of a package script, an Nx target or the policy.
import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import type { Command, Trial } from '@oguard/model';
import { pathWithin, usesPlugAndPlay } from '@oguard/os';
import { shellJoin, shellQuote, unique } from '@oguard/util';
import { recognise } from '../discovery/programs.ts';
import { toolOf } from '../tools/table.ts';
import { trialAfter, type TrialPlace } from './place.ts';
import { installedAt, lackOf, programsOf, type Program } from './programs.ts';

/** Installed programs that answer `--version` and do nothing else. One such as tape would take it for a file, or run its tests. */
const TELLS_VERSION = new Set(
  `astro ava biome esbuild eslint jasmine jest karma knip mocha nest next oxfmt oxlint prettier qunit rollup stylelint svelte-check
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
    const trial = await askVersion(program, home, command, placeOf);
    if (trial && trial.outcome !== 'starts') return trial;
  }
  return { outcome: 'starts' };
}

/** A major version that runs whole still reads its config as the others do. */
function takenApart(command: Command): Command {
  const { line: text, launcher: words, env, cwd } = command;
  const { tool, launcher, args } = recognise({ text, words, literal: true, env, cwd, trail: [] });
  return { ...command, tool, launcher, args };
}

/** That shows a program that is too new for this Node, a binary for another platform, and some broken configs. */
async function askVersion(program: Program, home: string, { cwd }: Command, placeOf: () => TrialPlace): Promise<Trial | undefined> {
  const { path, args } = program;
  const installed = TELLS_VERSION.has(path) ? installedAt(program) : undefined;
  const module = /^python[\d.]*$/.test(path) && args[0] === '-m' && PYTHON_TOOLS.test(args[1] ?? '') ? args[1] : undefined;
  if (!installed && !module) return undefined;
  const folder = relative(`${home}/${cwd}`, program.cwd);
  const words = shellJoin([path, ...(module ? ['-m', module] : []), '--version']);
  const line = folder ? `cd ${shellQuote(folder)} && PATH="$PWD/node_modules/.bin:$PATH" ${words}` : words;
  // Mocha reads its config before its flags, so its answer holds for one folder.
  const sharedAs = path === 'mocha' ? undefined : installed ? realpathSync(installed) : words;
  return trialAfter(module ?? path, await placeOf().run(line, sharedAs));
}
