import { expect, test } from 'vitest';
import { visible } from '../src/text/visible.ts';

test('colours go, and other controls are spelled out', () => {
  expect(visible('\u001B[31ma\u001B[0m\r\n\tb\r\u001B]0;c\u0007\u009B\u202E')).toBe(
    'a\n\tb\\u000d\\u001b]0;c\\u0007\\u009b\\u202e',
  );
});
