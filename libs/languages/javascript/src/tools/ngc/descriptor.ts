import type { CheckReport, Command } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { shellJoin } from '@oguard/util';
import { trialAfter } from '../../trial/place.ts';
import { fromRoot } from '../arguments.ts';
import { unfinished } from '../counted-errors.ts';
import type { CompilerDescriptor } from '../descriptor.ts';
import { driverOf, type JavaScriptTool } from '../driver.ts';
import { angularConfigsOf } from './configs.ts';

/** Our script takes the place of the program, behind whatever starts that. */
function lineOf({ launcher, args }: Command, report: string): string {
  const before = launcher.slice(0, -1);
  return `${shellJoin(before[0] === 'node' ? before : [...before, 'node'])} {assets}/ngc-check.mjs ${report} ${shellJoin(args)}`.trim();
}

const provider: JavaScriptTool = {
  line: (command) => lineOf(command, '{report}'),
  plainWords: ({ launcher, args }) => [...launcher, ...args],
  read(command, outcome) {
    const report = parseJson(outcome.report) as CheckReport | undefined;
    if (!Array.isArray(report?.diagnostics)) return unfinished('ngc', outcome);
    return { ...report, diagnostics: report.diagnostics.map((each) => ({ ...each, file: fromRoot(command, each.file) })) };
  },
};

export const ngc: CompilerDescriptor = {
  kind: 'typecheck',
  script: { programs: ['ngc'], watchFlags: ['-w'] },
  tested: { name: 'Angular', package: '@angular/compiler-cli', majors: [19, 20, 21, 22] },
  driver: driverOf(provider),
  trial: async (place, command) => trialAfter("Angular's compiler", await place.run(lineOf(command, '-'))),
  executors: {},
  emits: true,
  framework: {
    // Of a component's stylesheet, it asks only that it is there.
    alsoChecks: ({ path, from, status }) =>
      /\.(html|svg)$/.test(from ?? path) ||
      ((status === 'deleted' || status === 'renamed') && /\.(s?css|sass|less)$/.test(from ?? path)),
    readsProse: false,
    // `tsc` sees no template, so this runs beside a script that has only that.
    implied: (project) =>
      project.isInstalled('.bin/ngc') ? angularConfigsOf(project).map((path) => shellJoin(['ngc', '--noEmit', '-p', path])) : [],
  },
};
