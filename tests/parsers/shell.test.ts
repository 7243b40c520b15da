// @module-tag outer
// Our readings of shell text, against what a real shell does with harmless words.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { commandsIn } from '@oguard/shell';
import { expect, test } from 'vitest';
import { joinSegments, segmentsOf } from '../../libs/languages/javascript/src/discovery/script.ts';
import { cases, madeOf, scratch } from '../support/random-input.ts';

const dir = scratch();
mkdirSync(join(dir, 'sub/sub/sub/sub/sub'), { recursive: true });

/** `show` prints its folder, two variables and its arguments, and `fail` fails. */
const PRELUDE = `show() { printf '%s\\1' "\${PWD#${dir}}" "$(printenv A B)" "$@"; printf '\\2'; }; fail() { show fail; return 1; }`;

function run(script) {
  const { stdout, status } = spawnSync('bash', ['-fc', `${PRELUDE}\n${script}`], { cwd: dir, encoding: 'utf8' });
  return {
    passed: status === 0,
    calls: stdout
      .split('\u0002')
      .slice(0, -1)
      .map((call) => call.split('\u0001').slice(0, -1)),
  };
}

const QUOTED = [
  'a',
  'é',
  '-x',
  '=',
  '\\ ',
  '\\"',
  '\\\\',
  "'b c'",
  `'"$'`,
  '"d e"',
  '"\\"\\$"',
  `"it's"`,
  "''",
  '""',
  "$'f\\tg'",
];

test('words are split, quoted and expanded as bash does it', () => {
  const pieces = [
    ...QUOTED,
    '${v}',
    '"$v"',
    '"<${v}>"',
    '${none}',
    '"$none"',
    '${none:-h}',
    '${v#o}',
    '${v%%e*}',
    '{i,j}',
    '{,k}',
    '$(echo l m)',
    '"$(echo n)"',
    '"${list[@]}"',
  ];
  fc.assert(
    fc.property(fc.array(madeOf(pieces, 3, 1), { maxLength: 4 }), (words) => {
      const script = `v='one two'; none=; list=(p 'q r'); show ${words.join(' ')}`;
      expect(commandsIn(script).at(-1).args).toEqual(run(script).calls[0].slice(2));
    }),
    cases(150),
  );
});

test('a status is called hidden whenever the whole can succeed though that command failed', () => {
  const { script } = fc.letrec((tie) => ({
    script: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('show', 'show', 'fail'),
      fc.tuple(tie('script'), fc.constantFrom(' && ', ' || ', '; '), tie('script')).map((parts) => parts.join('')),
      tie('script')
        .map(String)
        .chain((inner) => fc.constantFrom(`( ${inner} )`, `{ ${inner}; }`, `{ ${inner}; } | cat`, `if ${inner}; then show; fi`)),
    ),
  }));
  const withOneFailure = fc
    .tuple(fc.constantFrom('', 'set -e; ', 'set -eo pipefail; '), script)
    .map((parts) => parts.join(''))
    .filter((text) => text.split(/\bfail\b/).length === 2);
  fc.assert(
    fc.property(withOneFailure, (text) => {
      const { passed, calls } = run(text);
      const isHidden = passed && calls.some((call) => call[2] === 'fail');
      expect(commandsIn(text).find(({ program }) => program === 'fail').statusHidden || !isHidden).toBe(true);
    }),
    cases(200),
  );
});

test('a package script that is taken apart and joined again runs the same commands', () => {
  const assignments = madeOf(['A=1 ', "B='x y' ", 'A="$PWD" '], 2);
  const show = fc
    .tuple(assignments, fc.array(madeOf([...QUOTED, '"$A"'], 2, 1), { maxLength: 2 }))
    .map(([before, words]) => `${before}show ${words.join(' ')}`);
  const step = fc.oneof(
    { weight: 3, arbitrary: show },
    fc.constantFrom('cd sub', 'export A=2', 'export B', 'B=3', 'fail', '(cd sub && show)'),
  );
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 4 }), (steps) => {
      const line = steps.join(' && ');
      expect(run(joinSegments(segmentsOf(line, { cwd: '.', env: {}, scripts: {}, trail: [] }), '.'))).toEqual(run(line));
    }),
    cases(80),
  );
});
