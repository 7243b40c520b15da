import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLine, launchOf } from '../src/install/command.ts';
import { cases, madeOf } from '../../../../tests/support/random-input.ts';

test("a hook's command line gives back the folder that it was written for", () => {
  fc.assert(
    fc.property(
      madeOf(['a', ' ', "'", '/', '/dist/', '$', 'é', '"']),
      fc.constantFrom('personal', 'shared', 'user'),
      (rest, scope) => {
        const launch = { scope, home: `/${rest}` };
        const script = { entry: 'hook.cjs', args: ['claude'], from: '$PWD', program: 'oguard hook', idle: 'exit' };
        expect(launchOf(commandLine(launch, script))).toEqual(launch);
      },
    ),
    cases(200),
  );
});
