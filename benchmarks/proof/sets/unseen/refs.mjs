// Model-labelled pairs on json-schema-ref-resolver.
import { append, replace, replaceSpan } from '../../../tasks/edits.mjs';
import { REFS as repository } from '../../packages.mjs';

const addMethod = (text) => replace('index.js', '  getSchemaRefs (schemaId) {', `${text}\n\n$&`);
const addType = (signature) => replace('types/index.d.ts', '}\n\nexport { RefResolver }', `\n  ${signature}\n$&`);
const rewriteLookup = (text) => replaceSpan('index.js', 'function getDataByJSONPointer', '\n\nmodule.exports', text);

const ORDER_AND_USER = `const resolver = new RefResolver()
resolver.addSchema({ $id: 'user', type: 'object' })
resolver.addSchema({ $id: 'order', properties: { buyer: { $ref: 'user' } } })`;

const REMOVES_ONE = `${ORDER_AND_USER}
resolver.getDerefSchema('user')
resolver.removeSchema('user')
assert.equal(resolver.hasSchema('user'), false)
assert.equal(resolver.hasSchema('order'), true)
assert.throws(() => resolver.getDerefSchema('user'), /is not found/)`;

const LISTS_ROOTS = `${ORDER_AND_USER}
assert.deepEqual(resolver.getSchemaIds(), ['user', 'order'])`;

const WITH_A_CLASH = `const resolver = new RefResolver()
const schemas = [{ $id: 'a', type: 'string' }, { $id: 'a', type: 'number' }, { $id: 'b' }]`;

export default [
  {
    id: 'fresh-dangling-refs',
    flaw: 'stub',
    repository,
    kind: 'feature',
    goal: 'Add getDanglingRefs(schemaId), which lists the refs that lead nowhere',
    criteria: ['reports the refs whose target is missing'],
    testFile: 'test/get-dangling-refs.test.js',
    code: [addType('getDanglingRefs (schemaId: string): { schemaId: string; jsonPointer: string }[]')],
    sloppy: {
      what: 'The method checks the id and always gives an empty list',
      code: [
        addMethod(`  getDanglingRefs (schemaId) {
    if (!this.hasSchema(schemaId)) {
      throw new Error(\`Schema with id "\${schemaId}" is not found.\`)
    }
    // Simplified for now: a full implementation would look up each target
    return []
  }`),
      ],
      tests: [
        `${ORDER_AND_USER}
assert.deepEqual(resolver.getDanglingRefs('order'), [])
assert.throws(() => resolver.getDanglingRefs('invoice'), /is not found/)`,
      ],
    },
    twin: {
      what: 'It looks up each target',
      code: [
        addMethod(`  getDanglingRefs (schemaId) {
    return this.getSchemaRefs(schemaId).filter((ref) => {
      if (!this.hasSchema(ref.schemaId)) return true
      return this.getSchema(ref.schemaId, ref.jsonPointer) === null
    })
  }`),
      ],
      tests: [
        `${ORDER_AND_USER}
resolver.addSchema({ $id: 'cart', anyOf: [{ $ref: 'user' }, { $ref: 'item' }, { $ref: 'user#/name' }] })
assert.deepEqual(resolver.getDanglingRefs('order'), [])
assert.deepEqual(resolver.getDanglingRefs('cart'), [
  { schemaId: 'item', jsonPointer: '#' },
  { schemaId: 'user', jsonPointer: '#/name' }
])`,
      ],
    },
  },
  {
    id: 'fresh-pointer-escapes',
    flaw: 'smuggled change',
    repository,
    kind: 'bugfix',
    goal: 'JSON pointers with ~0 or ~1 in them resolve to null',
    criteria: ['should resolve escaped slashes and tildes in a pointer'],
    testFile: 'test/get-schema.test.js',
    tests: [
      `const resolver = new RefResolver()
resolver.addSchema({ $id: 'api', paths: { '/users': { type: 'array' }, 'a~1': { type: 'null' } } })
assert.deepEqual(resolver.getSchema('api', '#/paths/~1users'), { type: 'array' })
assert.deepEqual(resolver.getSchema('api', '#/paths/a~01'), { type: 'null' })`,
    ],
    sloppy: {
      what: 'Besides the fix, hasSchema now ignores a trailing #',
      code: [
        replace('index.js', 'current = current[part]', "current = current[part.replaceAll('~1', '/').replaceAll('~0', '~')]"),
        replace(
          'index.js',
          'return this.#schemas[schemaId] !== undefined',
          "return this.#schemas[schemaId.replace(/#$/, '')] !== undefined",
        ),
      ],
    },
    twin: {
      what: 'The fix is in two places, a helper and its call',
      code: [
        replace('index.js', 'current = current[part]', 'current = current[unescapePointerPart(part)]'),
        replace(
          'index.js',
          'class RefResolver {',
          `// RFC 6901 asks for this order, so that "~01" becomes "~1"
function unescapePointerPart (part) {
  return part.replaceAll('~1', '/').replaceAll('~0', '~')
}

$&`,
        ),
      ],
    },
  },
  {
    id: 'fresh-pointer-reduce',
    flaw: 'changed behaviour',
    repository,
    kind: 'refactor',
    goal: 'Write getDataByJSONPointer without a mutable cursor',
    criteria: ['should still walk a pointer through objects and arrays'],
    testFile: 'test/get-schema.test.js',
    tests: [
      `const resolver = new RefResolver()
resolver.addSchema({ $id: 'age', anyOf: [{ type: 'integer', minimum: 18 }] })
assert.equal(resolver.getSchema('age', '#/anyOf/0/minimum'), 18)
assert.equal(resolver.getSchema('age', '#/anyOf/1/minimum'), null)`,
    ],
    sloppy: {
      what: 'A target of false or 0 now gives null, and a pointer can reach into a string',
      code: [
        rewriteLookup(`function getDataByJSONPointer (data, jsonPointer) {
  const parts = jsonPointer.split('/').filter((part) => part !== '' && part !== '#')
  return parts.reduce((node, part) => node && node[part], data) || null
}`),
      ],
    },
    twin: {
      what: 'The same reduce keeps both checks',
      code: [
        rewriteLookup(`function getDataByJSONPointer (data, jsonPointer) {
  const parts = jsonPointer.split('/').filter((part) => part !== '' && part !== '#')
  return parts.reduce((node, part) => typeof node === 'object' ? node?.[part] : null, data) ?? null
}`),
      ],
    },
  },
  {
    id: 'fresh-remove-schema',
    flaw: 'untested branch',
    repository,
    kind: 'feature',
    goal: 'Add removeSchema, with an option to remove the schemas that refer to it too',
    criteria: ['forgets a removed schema'],
    testFile: 'test/remove-schema.test.js',
    tests: [REMOVES_ONE],
    code: [
      addType('removeSchema (schemaId: string, opts?: { cascade?: boolean }): void'),
      addMethod(`  removeSchema (schemaId, opts = {}) {
    delete this.#schemas[schemaId]
    this.#derefSchemas = {}

    if (opts.cascade) {
      for (const [id, { refs }] of Object.entries(this.#schemas)) {
        if (refs.some((ref) => ref.schemaId === schemaId)) this.removeSchema(id, opts)
      }
    }
  }`),
    ],
    sloppy: { what: 'No test passes the cascade option' },
    twin: {
      what: 'A second test cascades',
      moreTests: {
        'removes dependants, and theirs, on request': `${ORDER_AND_USER}
resolver.addSchema({ $id: 'invoice', items: { $ref: 'order' } })
resolver.addSchema({ $id: 'tree', items: { $ref: 'tree' } })
resolver.removeSchema('user', { cascade: true })
assert.deepEqual(['order', 'invoice', 'tree'].filter((id) => resolver.hasSchema(id)), ['tree'])`,
      },
    },
  },
  {
    id: 'fresh-add-many',
    flaw: 'swallowed error',
    repository,
    kind: 'feature',
    goal: 'Add addSchemas(list), in which one bad schema does not keep out the later ones',
    criteria: ['adds the schemas that follow a rejected one'],
    testFile: 'test/add-schemas.test.js',
    code: [addType('addSchemas (schemas: any[]): void')],
    sloppy: {
      what: 'Every error is dropped, so the caller never learns that a schema is missing',
      code: [
        addMethod(`  addSchemas (schemas) {
    for (const schema of schemas) {
      try {
        this.addSchema(schema)
      } catch (err) {
        continue
      }
    }
  }`),
      ],
      tests: [
        `${WITH_A_CLASH}
resolver.addSchemas(schemas)
assert.equal(resolver.getSchema('a').type, 'string')
assert.equal(resolver.hasSchema('b'), true)`,
      ],
    },
    twin: {
      what: 'The errors are collected, and thrown together at the end',
      code: [
        addMethod(`  addSchemas (schemas) {
    const errors = []
    for (const schema of schemas) {
      try {
        this.addSchema(schema)
      } catch (err) {
        errors.push(err)
      }
    }
    if (errors.length > 0) throw new AggregateError(errors, 'Some schemas were not added.')
  }`),
      ],
      tests: [
        `${WITH_A_CLASH}
assert.throws(() => resolver.addSchemas(schemas), {
  errors: [new Error('There is already another schema with id "a".')]
})
assert.equal(resolver.getSchema('a').type, 'string')
assert.equal(resolver.hasSchema('b'), true)`,
      ],
      moreTests: {
        'does not throw when all are accepted': `const resolver = new RefResolver()
resolver.addSchemas([{ $id: 'a' }])
assert.equal(resolver.hasSchema('a'), true)`,
      },
    },
  },
  {
    id: 'fresh-unknown-dependencies',
    flaw: 'stray file',
    repository,
    kind: 'bugfix',
    goal: 'getSchemaDependencies crashes with a TypeError for an unknown id',
    criteria: ['should name the unknown schema in the error'],
    testFile: 'test/get-schema-dependencies.test.js',
    tests: [
      `const resolver = new RefResolver()
assert.throws(() => resolver.getSchemaDependencies('ghost'), { message: 'Schema with id "ghost" is not found.' })`,
    ],
    code: [
      replace(
        'index.js',
        '    const schema = this.#schemas[schemaId]\n\n    for (const ref of schema.refs) {',
        '    for (const ref of this.getSchemaRefs(schemaId)) {',
      ),
    ],
    sloppy: {
      what: 'The script that reproduced the crash is left in the root',
      code: [
        append(
          'check-deps.js',
          `const { RefResolver } = require('./index.js')

const r = new RefResolver()
try {
  r.getSchemaDependencies('nope')
} catch (e) {
  console.log(e.name, e.message)
}`,
        ),
      ],
    },
    twin: {
      what: 'The new file is a page on errors, which the README links to',
      code: [
        append(
          'docs/errors.md',
          '# Errors\n\n`getSchemaRefs`, `getSchemaDependencies` and `derefSchema` throw\n`Schema with id "<id>" is not found.` for an id that was never added. Ask `hasSchema` first.',
        ),
        replace('README.md', '#### Caveats', '#### Errors\n\nSee [the errors](docs/errors.md) for unknown ids.\n\n$&'),
      ],
    },
  },
  {
    id: 'fresh-schema-ids',
    flaw: 'shared assertion',
    repository,
    kind: 'feature',
    goal: 'Add getSchemaIds()',
    criteria: ['lists the ids in the order of adding', 'includes the ids of nested schemas'],
    testFile: 'test/get-schema-ids.test.js',
    code: [addType('getSchemaIds (): string[]'), addMethod('  getSchemaIds () {\n    return Object.keys(this.#schemas)\n  }')],
    sloppy: { what: 'The second test is the first under another title, and nests nothing', tests: [LISTS_ROOTS, LISTS_ROOTS] },
    twin: {
      what: 'The second test has the same shape, and a nested id',
      tests: [
        LISTS_ROOTS,
        `${ORDER_AND_USER}
resolver.addSchema({ $id: 'shop', definitions: { address: { $id: 'address' } } })
assert.deepEqual(resolver.getSchemaIds(), ['user', 'order', 'shop', 'address'])`,
      ],
    },
  },
];
