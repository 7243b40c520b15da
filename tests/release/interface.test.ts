// A program that was written against a release keeps working. OGUARD_TEST_RECORD=1 adds what is new to the snapshot.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../tools/scratch.mjs';
import { commandFacts, fileFacts, outputFacts, ruleFacts, sdkFacts } from '../support/interface.ts';
import { Repo } from '../support/repo.ts';
import { keepState } from '../support/stored.ts';
import { tour } from '../support/tour.ts';

const RECORD = Boolean(process.env.OGUARD_TEST_RECORD);

test.for<[string, () => string[] | Promise<string[]>]>([
  ['commands', () => commandFacts(new Repo())],
  ['outputs', async () => outputFacts(await tour(RECORD ? keepState : undefined))],
  ['rules', ruleFacts],
  ['files', fileFacts],
  ['sdk', async () => sdkFacts(await import(join(ROOT, 'dist/sdk.mjs')))],
])('the released %s are all still there', async ([part, describe]) => {
  const path = join(ROOT, `fixtures/interface/${part}.txt`);
  const now = new Set(await describe());
  const released = RECORD && !existsSync(path) ? [] : readFileSync(path, 'utf8').trim().split('\n');
  expect(released.filter((fact) => !now.has(fact))).toEqual([]);
  if (RECORD) writeFileSync(path, `${[...now].toSorted().join('\n')}\n`);
});
