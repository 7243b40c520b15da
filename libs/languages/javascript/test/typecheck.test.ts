import { expect, test } from 'vitest';
import { withOtherCompilers } from '../src/checks/typecheck/compilers.ts';
import { tscProvider } from '../src/tools/tsc/provider.ts';

const command = { kind: 'typecheck', tool: 'tsc', cwd: '.' };

test.each([
  ["error TS2688: Cannot find type definition file for 'node'.", true],
  ["tsconfig.json(2,3): error TS5023: Unknown compiler option 'x'.", true],
  ["a.ts(1,9): error TS1005: ';' expected.", true],
  ["node_modules/a/a.d.ts(1,23): error TS2688: Cannot find type definition file for 'node'.", false],
  ["a.ts(1,20): error TS5097: An import path can only end with a '.ts' extension when it is allowed.", false],
  ["a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.", false],
])('after %s, the compiler stops early: %s', (output, incomplete) => {
  expect(tscProvider.read(command, { exitCode: 2, output }).incomplete).toBe(incomplete);
});

const byPath = (name) => `node ../../node_modules/${name}/lib/tsc.js`;

test.each([
  [
    [byPath('typescript56'), 'tsc', byPath('typescript70'), 'vue-tsc'],
    [0, 2],
  ],
  [[byPath('typescript56'), byPath('typescript59')], [0]],
  [[byPath('typescript56'), byPath('typescript')], [0]],
  [['tsc', 'tsgo'], [1]],
  [['tsgo'], []],
])('of the compilers %j, fast mode leaves out those at %j', (launchers, places) => {
  const commands = launchers.map((line) => ({ ...command, launcher: line.split(' '), args: ['--noEmit'] }));
  expect(withOtherCompilers(commands).map((each) => commands.indexOf(each))).toEqual(places);
});
