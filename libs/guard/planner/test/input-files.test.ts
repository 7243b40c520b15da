import { expect, test } from 'vitest';
import { InputFiles } from '../src/keys/input-files.ts';

const PATHS = Array.from({ length: 600 }, (_, index) => `src/${index}.js`).toSorted();
const BLOBS = new Map(PATHS.map((path) => [path, 'one']));
const digestOf = (paths, blobs = BLOBS) => new InputFiles(paths, blobs).digestWith(new Map());

test.for([0, 255, 256, 599])('with another blob for file %i, the digest is that of a tree which has it', (place) => {
  const others = new Map([[PATHS[place], 'two']]);
  const found = new InputFiles(PATHS, BLOBS).digestWith(others);
  expect(found).toBe(digestOf(PATHS, new Map([...BLOBS, ...others])));
  expect(found).not.toBe(digestOf(PATHS));
});

test('order, repeats and other files do not count, and a name does', () => {
  const others = new Map(['a.js', 'src/3a.js', 'z.js'].map((path) => [path, 'two']));
  expect(new InputFiles([...PATHS.toReversed(), ...PATHS], BLOBS).digestWith(others)).toBe(digestOf(PATHS));
  expect(digestOf([PATHS[0]])).not.toBe(digestOf([PATHS[1]]));
});
