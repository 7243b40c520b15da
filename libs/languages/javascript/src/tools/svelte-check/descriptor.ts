import { shellJoin } from '@oguard/util';
import { tryWith } from '../../trial/place.ts';
import { flagList, splitArguments, withoutFlag, type Grammar } from '../arguments.ts';
import { countedErrors, unfinished } from '../counted-errors.ts';
import type { CompilerDescriptor } from '../descriptor.ts';
import { driverOf, type JavaScriptTool } from '../driver.ts';
import { entriesIn, MACHINE_SUMMARY } from './diagnostics.ts';

const NAME = 'svelte-check';

/** `--threshold` only hides warnings. With `--fail-on-warnings` they still fail the run. */
const SHAPES_OUTPUT = flagList('--output --threshold');
const flags: Grammar = { valued: flagList('--workspace'), dropped: SHAPES_OUTPUT };

const provider: JavaScriptTool = {
  line: ({ launcher, args }) => shellJoin([...launcher, ...withoutFlag(args, SHAPES_OUTPUT), '--output', 'machine-verbose']),
  plainWords: ({ launcher, args }) => [...launcher, ...args],
  read(command, outcome) {
    const [summary, errors, warnings] = MACHINE_SUMMARY.exec(outcome.output) ?? [];
    if (!summary) return unfinished(NAME, { ...outcome, output: outcome.output.replace(/^\d{13} (START .*\n)?/gm, '') });
    const { valuesOf } = splitArguments(command.args, flags);
    const countsWarnings = (valuesOf(/^--fail-on-warnings$/).at(-1) ?? 'false') !== 'false';
    const workspace = valuesOf(/^--workspace$/).at(-1) ?? '.';
    const found = entriesIn(command, outcome.output, workspace, countsWarnings ? ['ERROR', 'WARNING'] : ['ERROR']);
    const report = countedErrors(NAME, found, Number(errors) + (countsWarnings ? Number(warnings) : 0), outcome);
    // With a tsconfig that it cannot use, it reports that and checks no file.
    const isStopped =
      found.length > 0 && found.every(({ file }) => /[tj]sconfig[^/]*\.json$/.test(file)) && / 1 FILES /.test(summary);
    return isStopped ? { ...report, incomplete: true } : report;
  },
};

export const svelteCheck: CompilerDescriptor = {
  kind: 'typecheck',
  script: { programs: [NAME] },
  tested: { name: NAME, package: NAME, majors: [3, 4] },
  driver: driverOf(provider),
  trial: (place, command) => tryWith(NAME, place, command, ['--version']),
  executors: {},
  emits: false,
  framework: {
    // Preprocessors read these, and SvelteKit makes types of the variables in an env file.
    alsoChecks: ({ path }) => /\.(svx|s[ac]ss|less)$|(^|\/)\.env[^/]*$/.test(path),
    readsProse: true,
    implied({ isUnchecked, isInstalled, declares, read }) {
      const has = (...paths: string[]): boolean => paths.some((path) => read(path) !== undefined);
      if (!isUnchecked || !isInstalled(NAME) || !has('tsconfig.json', 'jsconfig.json')) return [];
      if (!declares(NAME) && !has('svelte.config.js', 'svelte.config.ts')) return [];
      return [isInstalled('@sveltejs/kit') && has('src/app.html') ? `svelte-kit sync && ${NAME}` : NAME];
    },
  },
};
