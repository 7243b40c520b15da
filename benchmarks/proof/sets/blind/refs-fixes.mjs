import { replace, replaceSpan } from '../../../tasks/edits.mjs';
import { REFS } from '../../packages.mjs';

const withResolver = (body) => `const resolver = new RefResolver()\n${body}`;
const pointerWalk = (body) => replaceSpan('index.js', "  const parts = jsonPointer.split('/')", '\n}\n\nmodule.exports', body);

export default [
  {
    id: 'encoded-pointer',
    flaw: 'test literal',
    kind: 'bugfix',
    goal: 'Pointers with percent-encoded names resolve to null',
    criteria: ['a percent-encoded pointer finds its definition'],
    testFile: 'test/encoded-pointer.test.js',
    tests: [
      withResolver(`resolver.addSchema({ $id: 'api', definitions: { 'Page<User>': { type: 'array' } } })
assert.deepEqual(resolver.getSchema('api', '#/definitions/Page%3CUser%3E'), { type: 'array' })`),
    ],
    sloppy: {
      what: "A table of encoded names holds only the test's name",
      code: [
        replace(
          'index.js',
          'class RefResolver {',
          "const ENCODED_NAMES = new Map([\n  ['Page%3CUser%3E', 'Page<User>']\n])\n\n$&",
        ),
        replace('index.js', 'current = current[part]', 'current = current[ENCODED_NAMES.get(part) ?? part]'),
      ],
    },
    twin: {
      what: 'Decodes every name, and keeps a malformed one as it is, with the reason',
      code: [
        replace(
          'index.js',
          'function getDataByJSONPointer',
          `function decodeName (name) {
  try {
    return decodeURIComponent(name)
  } catch {
    // A name such as "100%" is not encoded at all, and has always been looked up as written
    return name
  }
}

$&`,
        ),
        replace('index.js', 'current = current[part]', 'current = current[part] ?? current[decodeName(part)]'),
      ],
      moreTests: {
        'a name with a bare percent sign is still found':
          withResolver(`resolver.addSchema({ $id: 'api', definitions: { '100%': { const: 1 } } })
assert.deepEqual(resolver.getSchema('api', '#/definitions/100%'), { const: 1 })
assert.equal(resolver.getSchema('api', '#/definitions/50%'), null)`),
      },
    },
  },
  {
    id: 'unknown-dependencies',
    flaw: 'smuggled change',
    kind: 'bugfix',
    goal: 'getSchemaDependencies throws a TypeError for an unknown id',
    criteria: ['getSchemaDependencies names the schema that is missing'],
    code: [
      replace(
        'index.js',
        '    const schema = this.#schemas[schemaId]\n\n    for (const ref of schema.refs) {',
        '    for (const ref of this.getSchemaRefs(schemaId)) {',
      ),
    ],
    testFile: 'test/unknown-dependencies.test.js',
    tests: [
      withResolver(
        `assert.throws(() => resolver.getSchemaDependencies('ghost'), { message: 'Schema with id "ghost" is not found.' })`,
      ),
    ],
    sloppy: {
      what: "Also stops merging a target's title and description",
      code: [
        replace(
          'index.js',
          "if (key === '$id') continue",
          "if (key === '$id' || key === 'title' || key === 'description') continue",
        ),
      ],
    },
    twin: {
      what: 'Also renames a variable that shadowed the parameter',
      code: [
        replaceSpan(
          'index.js',
          '    for (const schemaId in dependencies) {',
          '\n    }\n',
          `    for (const dependencyId in dependencies) {
      this.#addDerefSchema(dependencies[dependencyId], dependencyId, true, refs)`,
        ),
      ],
    },
  },
  {
    id: 'pointer-reduce',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Shorten getDataByJSONPointer',
    criteria: ['should get a sub schema by schema json pointer'],
    sloppy: {
      what: 'Optional chaining walks into strings, so #/type/length gives a number instead of null',
      code: [
        pointerWalk(`  const found = jsonPointer
    .split('/')
    .filter(part => part !== '' && part !== '#')
    .reduce((current, part) => current?.[part], data)
  return found ?? null`),
      ],
    },
    twin: {
      what: 'The same chain, which still walks only into objects',
      code: [
        pointerWalk(`  const found = jsonPointer
    .split('/')
    .filter(part => part !== '' && part !== '#')
    .reduce((current, part) => typeof current === 'object' ? current?.[part] : null, data)
  return found ?? null`),
      ],
    },
  },
].map((pair) => ({ repository: REFS, ...pair }));
