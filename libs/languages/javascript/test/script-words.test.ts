import fc from 'fast-check';
import { commandsIn } from '@oguard/shell';
import { shellJoin } from '@oguard/util';
import { expect, test } from 'vitest';
import { segmentsOf } from '../src/discovery/script.ts';
import { splitArguments } from '../src/tools/arguments.ts';
import { cases, madeOf } from '../../../../tests/support/random-input.ts';

test('any words that we quote are read back, by the gate and by the reader of scripts', () => {
  fc.assert(
    fc.property(fc.array(madeOf(['a', ' ', "'", '"', '$', '\\', '\n', '*', '~', ';', '{b,c}', 'é', '`', '#'])), (words) => {
      const line = shellJoin(['show', ...words]);
      expect(commandsIn(line).map(({ args }) => args)).toEqual([words]);
      expect(segmentsOf(line, { cwd: '.', env: {}, scripts: {}, trail: [] })).toMatchObject([
        { words: ['show', ...words], literal: true },
      ]);
    }),
    cases(300),
  );
});

test("a tool's arguments are sorted into flags and paths, and none is lost", () => {
  const grammar = { valued: /^(-c|--config|--format)$/, dropped: /^--(format|fix)$/ };
  const word = madeOf(['a', '/', ' ', '=', '*'], 3).map((rest) => `p${rest}`);
  const argument = fc.oneof(
    word.map((path) => ({ words: [path], positionals: [path] })),
    word
      .chain((value) => fc.constantFrom(['-c', value], [`--config=${value}`], ['--quiet'], ['--cache', 'false']))
      .map((words) => ({ words, flags: words })),
    word.chain((value) => fc.constantFrom(['--format', value], [`--format=${value}`], ['--fix'])).map((words) => ({ words })),
  );
  fc.assert(
    fc.property(fc.array(argument), (all) => {
      const of = (key) => all.flatMap((each) => each[key] ?? []);
      expect(splitArguments(of('words'), grammar)).toMatchObject({ flags: of('flags'), positionals: of('positionals') });
    }),
    cases(200),
  );
});
