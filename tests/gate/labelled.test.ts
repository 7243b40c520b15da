import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { makeDemo } from './demo.ts';

const demo = makeDemo();
afterAll(demo.remove);

it.each(['commands', 'second', 'third', 'fourth', 'fifth'])('agrees with every label in %s.jsonl', (name) => {
  const lines = readFileSync(join(import.meta.dirname, `../../fixtures/commands/${name}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  let current;
  const wrong = lines.flatMap((line) => {
    const { command, branch, expect: label } = JSON.parse(line);
    if (branch !== current) demo.on((current = branch));
    const reason = demo.judge(command);
    return (reason ? 'ask' : 'allow') === label ? [] : [`${command} => ${reason ?? 'allowed'}`];
  });
  expect(wrong).toEqual([]);
});
