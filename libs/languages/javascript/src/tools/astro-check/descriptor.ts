import { join } from 'node:path';
import { notInstalled } from '@oguard/common';
import { findInstalled } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import { tryWith } from '../../trial/place.ts';
import { flagsInAnyCase, splitArguments, withoutFlag } from '../arguments.ts';
import { countedErrors, unfinished } from '../counted-errors.ts';
import type { CompilerDescriptor } from '../descriptor.ts';
import { driverOf, type JavaScriptTool } from '../driver.ts';
import { countIn, diagnosticsIn, faultOfSync } from './diagnostics.ts';

const NAME = 'astro check';
const CHECKER = '@astrojs/check';

const FAILING = flagsInAnyCase('--minimum-failing-severity');
const SHOWN = flagsInAnyCase('--minimum-severity');

/** With that, Astro would install its checker. */
const withoutYes = (args: string[]): string[] => args.filter((word) => !/^(-y|--yes)$/.test(word));

const failingSeverityOf = (args: string[]): string =>
  splitArguments(args, { valued: FAILING, dropped: SHOWN }).valuesOf(FAILING).at(-1) ?? 'error';

const provider: JavaScriptTool = {
  // It is to print what fails it, and nothing else.
  line: ({ launcher, args }) =>
    shellJoin([...launcher, ...withoutFlag(withoutYes(args), SHOWN), '--minimumSeverity', failingSeverityOf(args)]),
  plainWords: ({ launcher, args }) => [...launcher, ...withoutYes(args)],
  read(command, outcome) {
    const output = outcome.output.replaceAll('\r\n', '\n');
    const count = countIn(output);
    if (count !== undefined) return countedErrors(NAME, diagnosticsIn(command, output, true), count, outcome);
    // Some versions exit 0 after they say this.
    const absent = /Astro requires the following dependency to be installed: ([@\w/-]+)/.exec(output)?.[1];
    if (absent) return notInstalled(absent, `Add ${CHECKER} and typescript to devDependencies, and install them.`);
    const fault = outcome.exitCode === 0 ? undefined : faultOfSync(command, output);
    if (fault) return { diagnostics: [fault], incomplete: true };
    const withoutProgress = output.replace(/^\d\d:\d\d:\d\d (\[[a-z@][^\]]*\].*\n)?/gm, '');
    return unfinished(NAME, { ...outcome, output: withoutProgress });
  },
};

export const astroCheck: CompilerDescriptor = {
  kind: 'typecheck',
  script: { programs: ['astro'], subcommand: 'check', watchFlags: ['-w'] },
  tested: { name: CHECKER, package: CHECKER, majors: [0] },
  driver: driverOf(provider),
  async trial(place, command) {
    const names = [CHECKER, 'typescript'].filter((name) => !findInstalled(join(place.dir, command.cwd), name));
    if (names.length > 0)
      return { outcome: 'missing', names, nextAction: `Add ${names.join(' and ')} to devDependencies, and install.` };
    return tryWith('Astro', place, { ...command, launcher: command.launcher.slice(0, -1) }, ['--version']);
  },
  executors: {},
  emits: false,
  framework: {
    // Each entry of a collection is held to its schema.
    alsoChecks: ({ path }) => /(^|\/)(src|content)\/.*\.(mdx?|mdoc|ya?ml|toml)$/.test(path),
    readsProse: true,
    generatesInto: ({ args }) => (args.some((word) => /^--no-?sync$/i.test(word)) ? undefined : '.astro'),
    implied: ({ isUnchecked, isInstalled, read }) =>
      isUnchecked &&
      isInstalled(CHECKER) &&
      ['mjs', 'ts', 'mts', 'js'].some((ending) => read(`astro.config.${ending}`) !== undefined)
        ? [NAME]
        : [],
  },
};
