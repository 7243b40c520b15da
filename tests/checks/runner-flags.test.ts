// The guard replaces a script's paths with its own, so it must know which flags take the next word as their value.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { biome } from '../../libs/languages/javascript/src/tools/biome/descriptor.ts';
import { oxlint } from '../../libs/languages/javascript/src/tools/oxlint/descriptor.ts';
import { ESLINT } from '../../libs/languages/javascript/src/tools/eslint/flags.ts';
import { JEST } from '../../libs/languages/javascript/src/tools/jest/flags.ts';
import { VITEST } from '../../libs/languages/javascript/src/tools/vitest/flags.ts';
import { nodeOf } from '../../tools/nodes.mjs';
import { toolPath } from '../support/repo.ts';
import { inRings } from '../support/rings.ts';

const ANGLED = /^ +(?:(-\w), )?(--[\w.-]+)[ =]<(?!true\|false>)/gm;
const TYPED = /^ +(?:(-\w), +)?(--[\w-]+) (?:\[?(?:path::)?(?:String|Int|Object))/gm;
const YARGS = /^ +(?:(-\w), )?(--\w+)(?:(?!\n +-)[^])*?\[(?:string|array|number)\]/gm;

inRings.for([
  ['older:vitest', 'vitest.mjs --help --expand-help', VITEST, ANGLED],
  ['between:vitest', 'vitest.mjs --help --expand-help', VITEST, ANGLED],
  ['middle:vitest', 'vitest.mjs --help --expand-help', VITEST, ANGLED],
  ['vitest', 'vitest.mjs --help --expand-help', VITEST, ANGLED],
  ['newest:vitest', 'vitest.mjs --help --expand-help', VITEST, ANGLED],
  ['older:jest', 'bin/jest.js --help', JEST, YARGS],
  ['newer:jest', 'bin/jest.js --help', JEST, YARGS],
  ['older:eslint', 'bin/eslint.js --help', ESLINT, TYPED],
  ['newer:eslint', 'bin/eslint.js --help', ESLINT, TYPED],
  ['newest:eslint', 'bin/eslint.js --help', ESLINT, TYPED],
  ['oxlint', 'bin/oxlint --help', oxlint.flags, /^ +(?:(-\w), )?(--[\w-]+)=/gm],
  ['newer:@biomejs/biome', 'bin/biome check --help', biome.flags, /^ +(?:(-\w), )?(--[\w-]+)=(?!<true\|false>)/gm],
])('each flag that takes a value in the help of %s is known', ([tool, line, grammar, pattern]) => {
  const [script, ...args] = line.split(' ');
  const node = tool.startsWith('newest:') ? nodeOf(26) : process.execPath;
  const env = { PATH: process.env.PATH, NO_COLOR: '1' };
  const help = execFileSync(node, [join(toolPath(tool), script), ...args], { encoding: 'utf8', env });
  const flags = [...help.matchAll(pattern)].flatMap(([, short, long]) => [short ?? [], long].flat());
  expect(flags.length).toBeGreaterThan(5);
  expect(flags.filter((flag) => !grammar.valued.test(flag))).toEqual([]);
});
