import { expect, test } from 'vitest';
import { matcher } from '../src/paths/globs.ts';

test('a folder that is named like a pattern is matched by its name too', () => {
  const paths = ['app/(shop)/[id]/page.tsx', 'app/(shop)/[id]/two\nlines.tsx', 'app/(shop)/[id]/page.css', 'app/other/page.tsx'];
  expect(paths.map(matcher(['app/(shop)/[id]/**/*.{ts,tsx}']))).toEqual([true, true, false, false]);
  expect(['{a,b}/x', 'a/x', 'c/x'].map(matcher(['{a,b}']))).toEqual([true, true, false]);
});
