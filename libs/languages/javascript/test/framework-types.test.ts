import { expect, test } from 'vitest';
import { frameworkGenerators } from '../src/discovery/framework-types.ts';
import { findGenerators } from '../src/discovery/generators.ts';
import { targetOf } from '../src/discovery/targets.ts';

function generatorsOf(scripts: Record<string, string>, targets = {}, isInstalled = true) {
  const node = { name: 'app', nxName: 'app', root: 'app', home: '.', dependencies: [], targets };
  const source = { node, scripts, usesNx: true, has: () => false, nameOf: String };
  const context = { project: node, target: (name) => targetOf(source, name), needsOf: () => [] };
  const names = Object.keys({ ...scripts, ...targets });
  const declared = findGenerators(names, context, () => undefined);
  return frameworkGenerators(names, context, declared, () => isInstalled).map(({ line }) => line);
}

test.each<[Record<string, string>, string[]]>([
  [{ dev: 'next dev --turbopack -p 3001' }, ['next typegen']],
  [{ build: 'next build site' }, ['next typegen site']],
  [
    { build: 'cross-env A=1 react-router build -c web/vite.config.ts --minify terser' },
    ['react-router typegen -c web/vite.config.ts'],
  ],
  [{ build: 'astro build --root=site --config other.mjs --verbose' }, ['astro sync --root=site --config other.mjs']],
  [{ build: 'astro build', sync: 'astro sync' }, ['astro sync']],
  [{ build: 'react-router build', typegen: 'react-router typegen' }, []],
  [{ build: 'cd ../site && next build', help: 'echo run astro dev' }, []],
])("the framework's type generator for %j is %j", (scripts, lines) => expect(generatorsOf(scripts)).toEqual(lines));

test('an Nx target shows the framework too, and a version without the command gets no generator', () => {
  const targets = { build: { executor: 'nx:run-commands', options: { command: 'next build', cwd: 'app' } } };
  expect([generatorsOf({}, targets), generatorsOf({}, targets, false)]).toEqual([['next typegen'], []]);
});
