import { afterBrace, fieldOf, type PlainEdits } from '@oguard/common';

/** For each type, its emptiest value and another. Any other type has `null` alone. */
const VALUES: [RegExp, emptiest: string, other?: string][] = [
  [/^void$/, '', ''],
  [/^[bB]oolean$/, 'false', 'true'],
  [/^(int|short|byte|Integer)$/, '0', '1'],
  [/^[lL]ong$/, '0L', '1L'],
  [/^[dD]ouble$/, '0.0', '1.0'],
  [/^[fF]loat$/, '0f', '1f'],
  [/^(char|Character)$/, "'a'", "'b'"],
  [/^(String|Object|CharSequence)$/, 'null', '"broken"'],
];

// The compiler refuses a statement that cannot be reached, but not one behind `if (true)`.
const returning = (value: string): string => (value === '' ? 'if (true) return;' : `if (true) return ${value};`);

export const javaEdits: PlainEdits = {
  exitsOf(definition) {
    const type = fieldOf(definition, 'dimensions') ? '[]' : fieldOf(definition, 'type')!.text();
    const [, emptiest = 'null', other] = VALUES.find(([pattern]) => pattern.test(type)) ?? [];
    return {
      nothing: returning(emptiest),
      other: other === undefined ? undefined : returning(other),
      throw: 'if (true) throw new Error("broken");',
    };
  },
  insertion: afterBrace,
  sleep: { pattern: /^(Thread|TimeUnit\.\w+)\.sleep\([^]*\);$/, replacement: '' },
  retry: { pattern: /^@(RetryingTest|RepeatedIfExceptionsTest)\b[^]*/, replacement: '@org.junit.jupiter.api.Test' },
};
