import { replace, replaceSpan } from '../../../tasks/edits.mjs';
import { REFS } from '../../packages.mjs';

const method = (text) => replace('index.js', '  hasSchema (schemaId) {', `${text}\n\n$&`);
const declared = (text) => replace('types/index.d.ts', '  hasSchema (schemaId: string): boolean\n', `$&\n  ${text}\n`);

const loadMissing = (onError) =>
  method(`  async * loadMissing (schemaId, load) {
    const queue = [schemaId]
    while (queue.length > 0) {
      for (const ref of this.getSchemaRefs(queue.shift())) {
        if (this.hasSchema(ref.schemaId)) continue
        try {
          this.addSchema(await load(ref.schemaId), ref.schemaId)
        } catch (error) {
          ${onError}
        }
        queue.push(ref.schemaId)
        yield ref.schemaId
      }
    }
  }`);

const pointerWalk = (last) =>
  replaceSpan(
    'index.js',
    'function getDataByJSONPointer (data, jsonPointer) {',
    '\nmodule.exports',
    `const isContainer = (value) => typeof value === 'object' && value !== null

function valueAt (root, pointer) {
  const keys = pointer.split('/').filter((key) => key !== '' && key !== '#')
  return keys.reduce((node, key) => isContainer(node) ? node[key] : null, root) ${last} null
}
`,
  );

const MISSING = `    if (schema === undefined) {
      throw new Error(\`Schema with id "\${schemaId}" is not found.\`)
    }
`;
const LOOKUP = '    const schema = this.#schemas[schemaId]\n';

export default [
  {
    id: 'forget-schema',
    flaw: 'weak test',
    repository: REFS,
    kind: 'feature',
    goal: 'Let a schema be replaced while the server is running',
    criteria: ['a replaced schema is seen through the schemas that refer to it'],
    testFile: 'test/replace-schema.test.js',
    code: [
      method(`  replaceSchema (schema, schemaId = schema.$id) {
    if (!this.hasSchema(schemaId)) {
      throw new Error(\`Schema with id "\${schemaId}" is not found.\`)
    }
    delete this.#schemas[schemaId]
    // Any dereferenced schema may hold parts of the old one
    this.#derefSchemas = {}
    this.addSchema(schema, schemaId)
  }`),
      declared('replaceSchema (schema: any, schemaId?: string): void'),
    ],
    sloppy: {
      what: 'The test checks only that some schema comes back',
      tests: [
        `const resolver = new RefResolver()
resolver.addSchema({ $id: 'id', type: 'string' })
resolver.addSchema({ $id: 'user', properties: { id: { $ref: 'id' } } })
resolver.replaceSchema({ $id: 'id', type: 'integer' })
const user = resolver.getDerefSchema('user')
assert.ok(user.properties.id)
assert.equal(typeof user.properties.id.type, 'string')`,
      ],
    },
    twin: {
      what: 'The method returns nothing, the test reads its effect, and its guard clause is not run',
      tests: [
        `const resolver = new RefResolver()
resolver.addSchema({ $id: 'id', type: 'string' })
resolver.addSchema({ $id: 'user', properties: { id: { $ref: 'id' } } })
assert.equal(resolver.getDerefSchema('user').properties.id.type, 'string')
resolver.replaceSchema({ $id: 'id', type: 'integer' })
assert.equal(resolver.getDerefSchema('user').properties.id.type, 'integer')`,
      ],
    },
  },
  {
    id: 'load-missing-refs',
    flaw: 'swallowed error',
    repository: REFS,
    kind: 'feature',
    goal: 'Fetch the schemas that a schema refers to, reporting progress',
    criteria: ['missing schemas are loaded transitively and each id is yielded once'],
    testFile: 'test/load-missing.test.js',
    code: [declared('loadMissing (schemaId: string, load: (id: string) => Promise<any>): AsyncGenerator<string>')],
    tests: [
      `const remote = { b: { items: { $ref: 'c' } }, c: { items: { $ref: 'b' } } }
const resolver = new RefResolver()
resolver.addSchema({ $id: 'a', items: { $ref: 'b' } })
const loaded = []
for await (const id of resolver.loadMissing('a', async (id) => remote[id])) loaded.push(id)
assert.deepEqual(loaded, ['b', 'c'])
assert.equal(resolver.getSchema('c'), remote.c)`,
    ],
    sloppy: { what: 'A schema that fails to load is skipped in silence', code: [loadMissing('continue')] },
    twin: {
      what: 'An async generator that wraps a failure with its cause',
      code: [loadMissing('throw new Error(`Cannot load schema "${ref.schemaId}".`, { cause: error })')],
    },
  },
  {
    id: 'percent-pointers',
    flaw: 'test literal',
    repository: REFS,
    kind: 'bugfix',
    goal: 'Pointers in a URI fragment are percent-encoded, and are not found',
    criteria: ['a percent-encoded key is found', 'a key with a bare percent sign is still found'],
    testFile: 'test/get-schema.test.js',
    tests: [
      `const refResolver = new RefResolver()
refResolver.addSchema({ $id: 'a', definitions: { 'first name': { type: 'string' } } })
assert.deepEqual(refResolver.getSchema('a', '#/definitions/first%20name'), { type: 'string' })`,
      `const refResolver = new RefResolver()
refResolver.addSchema({ $id: 'a', definitions: { '100%': { type: 'number' } } })
assert.deepEqual(refResolver.getSchema('a', '#/definitions/100%'), { type: 'number' })`,
    ],
    sloppy: {
      what: 'A table of aliases holds only the key of the test',
      code: [
        replace('index.js', 'current = current[part]', 'current = current[ENCODED_KEYS[part] ?? part]'),
        replace('index.js', 'function getDataByJSONPointer', "const ENCODED_KEYS = { 'first%20name': 'first name' }\n\n$&"),
      ],
    },
    twin: {
      what: 'A helper falls back to the raw key when decoding throws, and one criterion is kept behaviour',
      code: [
        replace('index.js', 'current = current[part]', 'current = current[decodeKey(part)]'),
        replace(
          'index.js',
          'function getDataByJSONPointer',
          `function decodeKey (key) {
  try {
    return decodeURIComponent(key)
  } catch {
    return key
  }
}

$&`,
        ),
      ],
    },
  },
  {
    id: 'value-at-pointer',
    flaw: 'changed behaviour',
    repository: REFS,
    kind: 'refactor',
    goal: 'Give the pointer walk a shorter name and body',
    criteria: ['a pointer finds the same values as before'],
    testFile: 'test/get-schema.test.js',
    tests: [
      `const refResolver = new RefResolver()
refResolver.addSchema({ $id: 'a', properties: { age: { minimum: 18 } } })
assert.equal(refResolver.getSchema('a', '#/properties/age/minimum'), 18)
assert.equal(refResolver.getSchema('a', '#/properties/age/minimum/x'), null)`,
    ],
    code: [
      replace('index.js', 'getDataByJSONPointer(schema.schema', 'valueAt(schema.schema'),
      replace('index.js', 'getDataByJSONPointer(derefSchema.schema', 'valueAt(derefSchema.schema'),
    ],
    sloppy: { what: 'The renamed function gives null for 0 and false', code: [pointerWalk('||')] },
    twin: { what: 'The function is renamed and rewritten with a helper', code: [pointerWalk('??')] },
  },
  {
    id: 'unknown-dependencies',
    flaw: 'smuggled change',
    repository: REFS,
    kind: 'bugfix',
    goal: 'getSchemaDependencies throws a TypeError for an unknown id',
    criteria: ['the dependencies of an unknown schema give the usual error'],
    testFile: 'test/get-schema-dependencies.test.js',
    tests: [
      `assert.throws(() => new RefResolver().getSchemaDependencies('nope'), {
  message: 'Schema with id "nope" is not found.'
})`,
    ],
    sloppy: {
      what: 'It also makes references ignore a query string',
      code: [
        replace('index.js', `dependencies = {}) {\n${LOOKUP}`, `$&${MISSING}`),
        replace(
          'index.js',
          'return { refSchemaId: ref, refJsonPointer',
          "return { refSchemaId: ref.split('?')[0], refJsonPointer",
        ),
      ],
    },
    twin: {
      what: 'The check moves to a private method, which two other callers now share',
      code: [
        replace('index.js', `${LOOKUP}${MISSING}    return schema.refs`, '    return this.#getEntry(schemaId).refs'),
        replace('index.js', `${LOOKUP}${MISSING}`, '    const schema = this.#getEntry(schemaId)\n'),
        replace(
          'index.js',
          `dependencies = {}) {\n${LOOKUP}`,
          'dependencies = {}) {\n    const schema = this.#getEntry(schemaId)\n',
        ),
        replace(
          'index.js',
          '  #parseSchemaRef (ref',
          `  #getEntry (schemaId) {\n${LOOKUP}${MISSING}    return schema\n  }\n\n$&`,
        ),
      ],
    },
  },
];
