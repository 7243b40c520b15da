import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { lineWritesUnseen, programWritesUnseen } from '../src/copies/programs.ts';

const folder = mkdtempSync(join(tmpdir(), 'programs-'));
afterAll(() => rmSync(folder, { recursive: true }));
const SCRIPTS = {
  jest: '#!/usr/bin/env node\nrequire("./cli");\n',
  shim: '#!/bin/sh\nbasedir=$(dirname "$0")\nif [ -x x ]; then\n  exec x\nelse\n  exec node  "$basedir/cli.js" "$@"\nfi\n',
  setup: '#!/bin/sh\nnode a.js > out\n',
};
for (const [name, text] of Object.entries(SCRIPTS)) writeFileSync(join(folder, name), text);
const guarded = { path: [join(folder, 'none'), folder].join(delimiter), isGuarded: true };

test.each([
  ['jest', false],
  [join(folder, 'jest'), false],
  ['shim', false],
  ['node', false],
  ['./jest', true],
  ['setup', true],
  ['missing', true],
])('%s could write without the guard of a copy seeing it: %s', (program, expected) => {
  expect(programWritesUnseen(program, guarded)).toBe(expected);
});

test('only an experiment may start the programs that lock a process', () => {
  const starters = ['/dist/experiment.cjs', '/copy/a.test.js'];
  expect(starters.map((starter) => programWritesUnseen('prlimit', { ...guarded, starter }))).toEqual([false, true]);
});

test('a Node that would not load the guard could write unseen', () => {
  const programs = ['node', 'jest', 'git'];
  expect(programs.map((each) => programWritesUnseen(each, { ...guarded, isGuarded: false }))).toEqual([true, true, false]);
});

test.each([
  ['cat /proc/cpuinfo | grep "physical id" | sort |uniq | wc -l', false],
  ['sysctl -n hw.physicalcpu_max', false],
  ['jest --ci 2>&1', false],
  ['cat /proc/cpuinfo | sort -o out', true],
  ['jest > out', true],
])('the line %s could write unseen: %s', (line, expected) => {
  expect(lineWritesUnseen(line, guarded)).toBe(expected);
});
