import { expect, test } from 'vitest';
import { calledScript, launchedProgram, runsInOtherPackages, usualSpelling } from '../src/launch/package-managers.ts';

test.each([
  ['npx --yes jest -i', 'jest -i'],
  ['bunx jest', 'jest'],
  ['npm exec -- jest', 'jest'],
  ['pnpm jest', 'jest'],
  ['pnpm lint', undefined],
  ['yarn run jest', undefined],
  ['pnpm dlx jest', undefined],
  ['pnpm --filter a exec jest', undefined],
])('`%s` only finds the installed program `%s`', (line, program) => {
  expect(launchedProgram(line.split(' '), ([name]) => name === 'jest')?.join(' ')).toBe(program);
});

test.each([
  ['npm run lint -- --fix', { name: 'lint', args: ['--', '--fix'] }],
  ['npm test', { name: 'test', args: [] }],
  ['yarn lint', { name: 'lint', args: [] }],
  ['node --run lint', { name: 'lint', args: [] }],
  ['bun run test', { name: 'test', args: [] }],
  ['yarn x --fix', { name: 'x', args: ['--fix'] }],
  ['pnpm x', { name: 'x', args: [] }],
  ['npm x lint', undefined],
  ['bun test', undefined],
  ['npm audit', undefined],
  ['npx lint', undefined],
  ['turbo run lint', undefined],
])('`%s` calls the script %j', (line, script) => {
  expect(calledScript(line.split(' '))).toEqual(script);
});

test.each([
  ['npm t', 'npm test'],
  ['npm run-script test -- a', 'npm test -- a'],
  ['pnpm run lint', 'pnpm lint'],
  ['bun run test', 'bun run test'],
  ['npm run', 'npm run'],
])('`%s` is usually spelled `%s`', (line, usual) => {
  expect(usualSpelling(line.split(' ')).join(' ')).toBe(usual);
});

test.each([
  ['pnpm -r test', true],
  ['npm test -w api', true],
  ['turbo test', true],
  ['pnpm -w test', false],
  ['mocha -r setup.js', false],
])('`%s` runs in other packages: %s', (line, expected) => {
  expect(runsInOtherPackages(line.split(' '))).toBe(expected);
});
