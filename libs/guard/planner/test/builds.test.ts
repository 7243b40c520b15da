import { expect, test } from 'vitest';
import { buildsFor } from '../src/builds/builds.ts';
import { generatorInputsAmong } from '../src/builds/generator-inputs.ts';
import { commandOf, modelOf, projectOf } from './support.ts';

const [CORE, API, SCHEMA] = ['core', 'api', 'schema'].map((name) => commandOf(`build:${name}`));
const MODEL = modelOf(
  [projectOf('root', [], { root: '.' }), projectOf('core', [CORE]), projectOf('api', [API]), projectOf('plain')],
  [CORE, API, SCHEMA],
);
const output = (project, certain = true) => ({ project, certain });

function needed(command, outputs) {
  const { builds, unbuilt } = buildsFor(command, outputs, MODEL, (project) => (project === 'api' ? [output('core')] : []));
  return { builds: builds.map(({ id }) => id), unbuilt: unbuilt.map(({ name }) => name) };
}

test('a check needs the builds whose output it imports, theirs first, and then those that it declares', () => {
  expect(needed(commandOf('test:app', { needs: ['build:schema'] }), [output('api'), output('core')])).toEqual({
    builds: ['build:core', 'build:api', 'build:schema'],
    unbuilt: [],
  });
});

test('a project with no build is named only if its output is certain to be used', () => {
  expect(needed(commandOf('test:app'), [output('plain')]).unbuilt).toEqual(['plain']);
  expect(needed(commandOf('test:app'), [output('plain', false)]).unbuilt).toEqual([]);
});

test.each([
  ['has not run: what its line names, and any data', undefined, ['gen/make.js', 'api.graphql']],
  [
    'was seen whole: what its line names, and what it read',
    { isComplete: true, inputs: { 'read src/a.js': 'x' } },
    ['gen/make.js', 'src/a.js'],
  ],
])('the inputs of a generator that %s', (_what, run, expected) => {
  const changes = ['gen/make.js', 'src/a.js', 'api.graphql', 'README.md', 'package.json'];
  const generator = commandOf('build:app', { line: 'node gen/make.js' });
  expect(
    generatorInputsAmong(
      changes.map((path) => ({ path, status: 'modified' })),
      generator,
      run,
    ),
  ).toEqual(expected);
});
