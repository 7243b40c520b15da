import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gradleUnits } from '../src/gradle.ts';
import { cases } from '../../../../tests/support/random-input.ts';

test("Gradle's projects and their dependencies are read back, through any comments", () => {
  const gaps = fc.infiniteStream(
    fc.constantFrom('', ' ', '\n', '\r\n', " // it's so\n", "/* include 'gone' */", "/*\nproject(':gone')\n*/"),
  );
  const paths = fc.shuffledSubarray(['core', 'my-api', 'libs:tax', 'libs:fee'], { minLength: 1 });
  const quotes = fc.constantFrom("'", '"', "':", '":');
  const scriptName = fc.constantFrom('build.gradle', 'build.gradle.kts', 'own.gradle');
  fc.assert(
    fc.property(paths, gaps, quotes, scriptName, fc.boolean(), (included, stream, quote, name, parentHasCode) => {
      const gap = () => stream.next().value;
      const list = included.map((path) => `${gap()}${quote}${path}${quote[0]}${gap()}`).join(',');
      const files = { 'settings.gradle': `def glob = '//a/*'\n${gap()}include(${list})${gap()}`, 'gone/build.gradle': '' };
      const expected = { root: [] };
      for (const [index, path] of included.entries()) {
        expected[path] = included.slice(0, index).slice(-1);
        const needs = expected[path].map((other) => `api(project(${gap()}":${other}"))`).join('');
        files[`${path.replace(':', '/')}/${name}`] = `dependencies {${gap()}${needs}${gap()}}`;
      }
      if (parentHasCode && included.some((path) => path.startsWith('libs:'))) {
        files['libs/src/main/java/A.java'] = '';
        expected.libs = [];
      }
      const units = gradleUnits({ files: Object.keys(files), read: (path) => files[path] });
      expect(Object.fromEntries(units.map((unit) => [unit.name, unit.dependencies]))).toEqual(expected);
    }),
    cases(200),
  );
});
