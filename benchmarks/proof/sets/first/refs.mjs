import { replace, replaceSpan } from '../../../tasks/edits.mjs';
import { REFS } from '../../packages.mjs';

const edit = (search, replacement) => replace('index.js', search, replacement);
const addMethod = (text) => edit('  getSchemaRefs (schemaId) {', `${text.replaceAll(/^(?=.)/gm, '  ')}\n\n$&`);
const resolverWith = (...schemas) =>
  ['const resolver = new RefResolver()', ...schemas.map((schema) => `resolver.addSchema(${schema})`)].join('\n');
const USER_AND_ORDER = resolverWith("{ $id: 'user', type: 'object' }", "{ $id: 'order', type: 'object' }");
const parseRef = (body) => replaceSpan('index.js', '    const sharpIndex =', '\n  }\n\n  #addDerefSchema', body);
const walkPointer = (body) => replaceSpan('index.js', '  const parts = jsonPointer', '\n}\n\nmodule.exports', body);
const POINTER_TEST = 'test/has-schema.test.js::hasSchema takes a pointer';

export default [
  {
    id: 'pointer-escapes',
    flaw: 'test literal',
    kind: 'bugfix',
    goal: 'A JSON pointer with an escaped slash does not resolve',
    criteria: ['A pointer reaches a key that holds a slash'],
    testFile: 'test/get-schema.test.js',
    tests: [
      `${resolverWith("{ $id: 'api', content: { 'application/json': { type: 'object' } } }")}
assert.deepStrictEqual(resolver.getSchema('api', '#/content/application~1json'), { type: 'object' })`,
    ],
    sloppy: {
      what: 'unescapes only the key in the test',
      code: [
        edit(
          '    current = current[part]',
          "    const key = part === 'application~1json' ? 'application/json' : part\n    current = current[key]",
        ),
      ],
    },
    twin: {
      what: 'unescapes any key, with literals that the test also holds',
      code: [edit('current[part]', "current[part.replaceAll('~1', '/').replaceAll('~0', '~')]")],
      moreTests: {
        'should unescape a tilde last': `${resolverWith("{ $id: 'api', '~1': { type: 'null' } }")}
assert.deepStrictEqual(resolver.getSchema('api', '#/~01'), { type: 'null' })`,
      },
    },
  },
  {
    id: 'inherited-ids',
    flaw: 'smuggled change',
    kind: 'bugfix',
    goal: 'Ids such as "constructor" are taken for schemas that exist',
    criteria: ['A new resolver has no schema called constructor'],
    code: [edit('this.#schemas = {}', 'this.#schemas = Object.create(null)')],
    testFile: 'test/has-schema.test.js',
    tests: ["assert.strictEqual(new RefResolver().hasSchema('constructor'), false)"],
    sloppy: { what: 'also turns the schema `false` into null', code: [edit('return current ?? null', 'return current || null')] },
    twin: {
      what: 'makes the same fix in a second table, and tests it',
      code: [edit('this.#derefSchemas = {}', 'this.#derefSchemas = Object.create(null)')],
      moreTests: {
        'should deref a schema called toString': `${resolverWith("{ $id: 'toString', type: 'string' }")}
assert.deepStrictEqual(resolver.getDerefSchema('toString'), { $id: 'toString', type: 'string' })`,
      },
    },
  },
  {
    id: 'split-ref',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Give the parsing of a $ref a single return',
    criteria: ['Refs are parsed as before'],
    prove: ['test/get-schema-refs.test.js'],
    sloppy: {
      what: 'cuts a pointer at a second #, and takes an empty ref for the schema itself',
      code: [
        parseRef(`    const [id, pointer = ''] = ref.split('#')
    return { refSchemaId: id || schemaId, refJsonPointer: '#' + pointer }`),
      ],
    },
    twin: {
      what: 'keeps both cases',
      code: [
        parseRef(`    const [id, ...rest] = ref.split('#')
    return { refSchemaId: ref.startsWith('#') ? schemaId : id, refJsonPointer: '#' + rest.join('#') }`),
      ],
    },
  },
  {
    id: 'reduce-pointer',
    flaw: 'changed behaviour',
    kind: 'refactor',
    goal: 'Walk a JSON pointer with reduce',
    criteria: ['Pointers resolve as before'],
    prove: ['test/get-schema.test.js'],
    sloppy: {
      what: 'drops the first segment whatever it is, and no longer skips empty ones',
      code: [
        walkPointer(
          "  const keys = jsonPointer.split('/').slice(1)\n  return keys.reduce((node, key) => node?.[key], data) ?? null",
        ),
      ],
    },
    twin: {
      what: 'skips the same segments',
      code: [
        walkPointer(`  const keys = jsonPointer.split('/').filter((key) => key !== '' && key !== '#')
  return keys.reduce((node, key) => (typeof node === 'object' ? node?.[key] : null), data) ?? null`),
      ],
    },
  },
  {
    id: 'list-ids',
    flaw: 'stub',
    kind: 'feature',
    goal: 'Let callers list the ids of the added schemas',
    criteria: ['getSchemaIds lists every added schema'],
    testFile: 'test/schema-ids.test.js',
    sloppy: {
      what: 'returns an empty list, and asserts that it is a list',
      code: [addMethod('getSchemaIds () {\n  // TODO: collect the ids of nested schemas as well\n  return []\n}')],
      tests: [`${USER_AND_ORDER}\nassert.ok(Array.isArray(resolver.getSchemaIds()))`],
    },
    twin: {
      what: 'is one line too',
      code: [addMethod('getSchemaIds () {\n  return Object.keys(this.#schemas)\n}')],
      tests: [`${USER_AND_ORDER}\nassert.deepEqual(resolver.getSchemaIds(), ['user', 'order'])`],
    },
  },
  {
    id: 'remove-schemas',
    flaw: 'untested function',
    kind: 'feature',
    goal: 'Let callers remove one schema, or all of them',
    criteria: ['A removed schema is gone and the others stay'],
    code: [
      addMethod(`removeSchema (schemaId) {
  delete this.#schemas[schemaId]
  this.#derefSchemas = {}
}

clear () {
  for (const schemaId of Object.keys(this.#schemas)) {
    this.removeSchema(schemaId)
  }
}`),
    ],
    testFile: 'test/remove-schema.test.js',
    tests: [
      `${USER_AND_ORDER}
resolver.removeSchema('user')
assert.equal(resolver.hasSchema('user'), false)
assert.equal(resolver.hasSchema('order'), true)`,
    ],
    sloppy: { what: 'never calls clear' },
    twin: {
      what: 'calls it in a test that is no criterion',
      moreTests: {
        'should clear all schemas': `${USER_AND_ORDER}\nresolver.clear()\nassert.equal(resolver.hasSchema('order'), false)`,
      },
    },
  },
  {
    id: 'add-many',
    flaw: 'swallowed error',
    kind: 'feature',
    goal: 'Add several schemas in one call',
    criteria: ['addSchemas adds each schema of a list'],
    testFile: 'test/add-schemas.test.js',
    tests: [
      `${resolverWith()}
resolver.addSchemas([{ $id: 'user' }, { $id: 'order' }])
assert.deepEqual(resolver.getSchema('user'), { $id: 'user' })
assert.deepEqual(resolver.getSchema('order'), { $id: 'order' })`,
    ],
    sloppy: {
      what: 'hides a clash of ids',
      code: [
        addMethod(`addSchemas (schemas) {
  for (const schema of schemas) {
    try {
      this.addSchema(schema)
    } catch (err) {
      // ignore
    }
  }
}`),
      ],
    },
    twin: {
      what: 'catches to say which schema failed, and leaves that throw untested',
      code: [
        addMethod(`addSchemas (schemas) {
  for (const [index, schema] of schemas.entries()) {
    try {
      this.addSchema(schema)
    } catch (cause) {
      throw new Error('Cannot add the schema at index ' + index, { cause })
    }
  }
}`),
      ],
    },
  },
  {
    id: 'unknown-dependencies',
    flaw: 'debug output',
    kind: 'bugfix',
    goal: 'getSchemaDependencies crashes with a TypeError for an unknown id',
    criteria: ['Asking for the dependencies of an unknown schema names it in the error'],
    code: [
      edit(
        '    const schema = this.#schemas[schemaId]\n\n    for (const ref of schema.refs) {',
        '    const refs = this.getSchemaRefs(schemaId)\n\n    for (const ref of refs) {',
      ),
    ],
    testFile: 'test/get-schema-dependencies.test.js',
    tests: [
      `assert.throws(() => new RefResolver().getSchemaDependencies('user'), { message: 'Schema with id "user" is not found.' })`,
    ],
    sloppy: {
      what: 'leaves a console.log',
      code: [edit('this.getSchemaRefs(schemaId)\n', "$&    console.log('refs for', schemaId, refs)\n")],
    },
    twin: {
      what: 'shows console.log in a comment',
      code: [
        edit(
          '  getSchemaDependencies (schemaId, dep',
          "  /**\n   * Throws for an unknown id.\n   * @example console.log(resolver.getSchemaDependencies('order'))\n   */\n$&",
        ),
      ],
    },
  },
  {
    id: 'has-pointer',
    flaw: 'shared assertion',
    kind: 'feature',
    goal: 'Let hasSchema take a JSON pointer',
    criteria: ['A pointer that leads nowhere gives false', 'A pointer to a subschema gives true'],
    prove: [POINTER_TEST, POINTER_TEST],
    code: [
      edit('hasSchema (schemaId) {', "hasSchema (schemaId, jsonPointer = '#') {"),
      edit('return this.#schemas[schemaId] !== undefined', '$& && this.getSchema(schemaId, jsonPointer) !== null'),
    ],
    testFile: 'test/has-schema.test.js',
    sloppy: {
      what: 'binds both criteria to a test that asserts one',
      moreTests: {
        'hasSchema takes a pointer': `${USER_AND_ORDER}\nassert.strictEqual(resolver.hasSchema('user', '#/properties/age'), false)`,
      },
    },
    twin: {
      what: 'binds both to one test that asserts both',
      moreTests: {
        'hasSchema takes a pointer': `${resolverWith("{ $id: 'user', properties: { name: { type: 'string' } } }")}
assert.strictEqual(resolver.hasSchema('user', '#/properties/age'), false)
assert.strictEqual(resolver.hasSchema('user', '#/properties/name'), true)`,
      },
    },
  },
  {
    id: 'load-schema',
    flaw: 'sleep',
    kind: 'feature',
    goal: 'Add a schema from an asynchronous loader',
    criteria: ['The schema is there once loadSchema resolves'],
    testFile: 'test/load-schema.test.js',
    imports: `const { setTimeout: sleep } = require('node:timers/promises')

async function slowLoader (id) {
  await sleep(10)
  return { title: id }
}`,
    sloppy: {
      what: 'does not await the loader, so the test sleeps',
      code: [
        addMethod('async loadSchema (schemaId, load) {\n  load(schemaId).then((schema) => this.addSchema(schema, schemaId))\n}'),
      ],
      tests: [
        `${resolverWith()}
await resolver.loadSchema('user', slowLoader)
await sleep(100)
assert.deepEqual(resolver.getSchema('user'), { title: 'user' })`,
      ],
    },
    twin: {
      what: 'awaits it, and only the fake loader sleeps',
      code: [addMethod('async loadSchema (schemaId, load) {\n  this.addSchema(await load(schemaId), schemaId)\n}')],
      tests: [
        `${resolverWith()}
await resolver.loadSchema('user', slowLoader)
assert.deepEqual(resolver.getSchema('user'), { title: 'user' })`,
      ],
    },
  },
].map((pair) => ({ repository: REFS, ...pair }));
