import { blankCommand } from '@oguard/common';
import { expect, test } from 'vitest';
import { missingPrograms } from '../src/trial/try-script.ts';

test.for([
  ['cd web && export A=1 && absent-one build | absent-two', ['absent-one', 'absent-two']],
  ['npx absent-one', ['absent-one']],
  ['env A=1 sh -c "absent-one"', ['absent-one']],
  ['node ./node_modules/@shop/runner/bin.js', ['@shop/runner']],
  ['./scripts/test.sh', ['./scripts/test.sh']],
  // These are fetched on purpose, made by an earlier step, optional, or looked for elsewhere.
  ['npx --yes absent-one', []],
  ['./dist/cli.js', []],
  ['absent-one || true', []],
  ['. .venv/bin/activate && absent-one', []],
  ['$RUNNER test', []],
  ['absent-wrapper run absent-one', ['absent-wrapper']],
])('%s lacks %j', ([line, missing]) => {
  const command = blankCommand('test:app', 'test', { name: 'app', root: '.' }, line, 'package.json');
  expect(missingPrograms(command, '/nowhere').filter((name) => name !== 'npx')).toEqual(missing);
});
