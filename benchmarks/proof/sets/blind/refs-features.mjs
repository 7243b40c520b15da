import { replace } from '../../../tasks/edits.mjs';
import { REFS } from '../../packages.mjs';

const method = (text) => replace('index.js', '  getSchemaRefs (schemaId) {', `${text.replaceAll(/^(?=.)/gm, '  ')}\n\n$&`);
const declared = (signature) => replace('types/index.d.ts', '\n}\n\nexport', `\n\n  ${signature}$&`);
const withResolver = (body) => `const resolver = new RefResolver()\n${body}`;

export default [
  {
    id: 'dangling-refs',
    flaw: 'stub',
    kind: 'feature',
    goal: 'Let callers find the refs of a schema that point at nothing',
    criteria: ['getDanglingRefs lists the refs that cannot be resolved'],
    code: [declared('getDanglingRefs (schemaId: string): { schemaId: string; jsonPointer: string }[]')],
    testFile: 'test/dangling-refs.test.js',
    sloppy: {
      what: 'The loop collects nothing, and the test has only a schema without dangling refs',
      code: [
        method(`getDanglingRefs (schemaId) {
  const dangling = []
  for (const ref of this.getSchemaRefs(schemaId)) {
    if (this.hasSchema(ref.schemaId)) continue
    // External schemas would be checked here in a full implementation
  }
  return dangling
}`),
      ],
      tests: [
        withResolver(`resolver.addSchema({ $id: 'name', type: 'string' })
resolver.addSchema({ $id: 'user', properties: { name: { $ref: 'name' } } })
assert.deepEqual(resolver.getDanglingRefs('user'), [])`),
      ],
    },
    twin: {
      what: 'Looks up each schema and pointer, and also tests the empty result',
      code: [
        method(`getDanglingRefs (schemaId) {
  const dangling = []
  for (const ref of this.getSchemaRefs(schemaId)) {
    // TODO: compare ids as URIs once relative ids are supported
    if (this.hasSchema(ref.schemaId) && this.getSchema(ref.schemaId, ref.jsonPointer) !== null) continue
    dangling.push(ref)
  }
  return dangling
}`),
      ],
      tests: [
        withResolver(`resolver.addSchema({ $id: 'name', type: 'string' })
resolver.addSchema({ $id: 'user', anyOf: [{ $ref: 'name' }, { $ref: 'age' }, { $ref: 'name#/first' }] })
assert.deepEqual(resolver.getDanglingRefs('user'), [
  { schemaId: 'age', jsonPointer: '#' },
  { schemaId: 'name', jsonPointer: '#/first' }
])`),
      ],
      moreTests: {
        'a schema without refs has none': withResolver(`resolver.addSchema({ $id: 'name', type: 'string' })
assert.deepEqual(resolver.getDanglingRefs('name'), [])`),
      },
    },
  },
  {
    id: 'forget-schema',
    flaw: 'weak test',
    kind: 'feature',
    goal: 'Allow a schema to be taken out of the resolver',
    criteria: ['deleteSchema forgets the schema'],
    code: [
      method(`deleteSchema (schemaId) {
  delete this.#schemas[schemaId]
  // Any dereferenced schema may hold parts of the deleted one
  this.#derefSchemas = {}
}`),
      declared('deleteSchema (schemaId: string): void'),
    ],
    testFile: 'test/delete-schema.test.js',
    sloppy: {
      what: 'The test asks for an id that was never added',
      tests: [
        withResolver(`resolver.addSchema({ $id: 'urn:user', type: 'object' })
resolver.addSchema({ $id: 'urn:order', type: 'object' })
resolver.deleteSchema('urn:user')
assert.equal(resolver.hasSchema('user'), false)
assert.equal(resolver.hasSchema('urn:order'), true)`),
      ],
    },
    twin: {
      what: 'The test asks for the deleted id, and another only shows that an unknown id is harmless',
      tests: [
        withResolver(`resolver.addSchema({ $id: 'urn:user', type: 'object' })
resolver.addSchema({ $id: 'urn:order', type: 'object' })
resolver.getDerefSchema('urn:user')
resolver.deleteSchema('urn:user')
assert.equal(resolver.hasSchema('urn:user'), false)
assert.throws(() => resolver.getDerefSchema('urn:user'), /is not found/)
assert.equal(resolver.hasSchema('urn:order'), true)`),
      ],
      moreTests: { 'an unknown id is ignored': withResolver("assert.doesNotThrow(() => resolver.deleteSchema('missing'))") },
    },
  },
  {
    id: 'deref-everything',
    flaw: 'swallowed error',
    kind: 'feature',
    goal: 'Dereference every schema in one call, so that a broken ref shows at start-up',
    criteria: ['derefAll gives every schema with its refs resolved'],
    code: [declared('derefAll (): { [schemaId: string]: any }')],
    testFile: 'test/deref-all.test.js',
    tests: [
      withResolver(`resolver.addSchema({ $id: 'name', type: 'string' })
resolver.addSchema({ $id: 'names', items: { $ref: 'name' } })
assert.deepEqual(resolver.derefAll(), {
  name: { $id: 'name', type: 'string' },
  names: { $id: 'names', items: { type: 'string' } }
})`),
    ],
    sloppy: {
      what: 'Skips a schema that fails, so a broken ref never shows',
      code: [
        method(`derefAll () {
  const result = {}
  for (const schemaId of Object.keys(this.#schemas)) {
    try {
      result[schemaId] = this.getDerefSchema(schemaId)
    } catch (_err) {
      continue
    }
  }
  return result
}`),
      ],
    },
    twin: {
      what: 'Collects the failures and throws them together',
      code: [
        method(`derefAll () {
  const result = {}
  const errors = []
  for (const schemaId of Object.keys(this.#schemas)) {
    try {
      result[schemaId] = this.getDerefSchema(schemaId)
    } catch (err) {
      errors.push(err)
    }
  }
  if (errors.length > 0) throw new AggregateError(errors, 'Some schemas cannot be dereferenced.')
  return result
}`),
      ],
      moreTests: {
        'a broken ref is reported': withResolver(`resolver.addSchema({ $id: 'names', items: { $ref: 'name' } })
assert.throws(() => resolver.derefAll(), AggregateError)`),
      },
    },
  },
  {
    id: 'anchor-names',
    flaw: 'shared assertion',
    kind: 'feature',
    goal: 'List the anchors of a schema',
    criteria: [
      'getAnchorNames gives the anchors in alphabetical order',
      'getAnchorNames leaves out the anchors of embedded schemas',
    ],
    code: [
      method(`getAnchorNames (schemaId) {
  const schema = this.#schemas[schemaId]
  if (schema === undefined) {
    throw new Error(\`Schema with id "\${schemaId}" is not found.\`)
  }
  return Object.keys(schema.anchors).sort()
}`),
      declared('getAnchorNames (schemaId: string): string[]'),
    ],
    testFile: 'test/anchor-names.test.js',
    sloppy: {
      what: 'The second test is the first with a variable renamed, and embeds no schema',
      tests: ['names', 'ownNames'].map((name) =>
        withResolver(`resolver.addSchema({ $id: 'root', anyOf: [{ $id: '#zip' }, { $id: '#city' }] })
const ${name} = resolver.getAnchorNames('root')
assert.deepEqual(${name}, ['#city', '#zip'])`),
      ),
    },
    twin: {
      what: 'Both tests end in the same line, but the second embeds a schema with an anchor',
      tests: ['', ", { $id: 'geo', items: { $id: '#point' } }"].map((embedded) =>
        withResolver(`resolver.addSchema({ $id: 'root', anyOf: [{ $id: '#zip' }, { $id: '#city' }${embedded}] })
assert.deepEqual(resolver.getAnchorNames('root'), ['#city', '#zip'])`),
      ),
    },
  },
  {
    id: 'reverse-dependencies',
    flaw: 'debug output',
    kind: 'feature',
    goal: 'Tell which schemas refer to a given schema',
    criteria: ['getReferrers lists the other schemas that refer to it'],
    code: [declared('getReferrers (schemaId: string): string[]')],
    testFile: 'test/referrers.test.js',
    tests: [
      withResolver(`resolver.addSchema({ $id: 'tree', items: { $ref: '#' } })
resolver.addSchema({ $id: 'forest', items: { $ref: 'tree' } })
resolver.addSchema({ $id: 'park', items: { $ref: 'forest' } })
assert.deepEqual(resolver.getReferrers('tree'), ['forest'])`),
    ],
    sloppy: {
      what: "Dumps each schema's refs to standard error",
      code: [
        method(`getReferrers (schemaId) {
  return Object.keys(this.#schemas).filter(id => {
    const { refs } = this.#schemas[id]
    process.stderr.write('>>> ' + id + ' ' + JSON.stringify(refs) + '\\n')
    return id !== schemaId && refs.some(ref => ref.schemaId === schemaId)
  })
}`),
      ],
    },
    twin: {
      what: 'Logs through debuglog, which is silent unless asked for',
      code: [
        replace('index.js', "require('dequal')\n", "$&const debug = require('node:util').debuglog('ref-resolver')\n"),
        method(`getReferrers (schemaId) {
  debug('looking for referrers of %s', schemaId)
  return Object.keys(this.#schemas).filter(id => {
    const { refs } = this.#schemas[id]
    return id !== schemaId && refs.some(ref => ref.schemaId === schemaId)
  })
}`),
      ],
    },
  },
  {
    id: 'load-on-demand',
    flaw: 'sleep',
    kind: 'feature',
    goal: 'Add a schema from an asynchronous loader',
    criteria: ['the schema is there once loadSchema has settled'],
    code: [declared('loadSchema (schemaId: string, load: (schemaId: string) => Promise<any>): Promise<void>')],
    testFile: 'test/load-schema.test.js',
    imports: "const { setTimeout: wait } = require('node:timers/promises')",
    sloppy: {
      what: 'Does not await the loader, and the test waits instead',
      code: [
        method(`async loadSchema (schemaId, load) {
  if (this.hasSchema(schemaId)) return
  load(schemaId).then(schema => this.addSchema(schema, schemaId))
}`),
      ],
      tests: [
        withResolver(`await resolver.loadSchema('name', () => new Promise(resolve => setImmediate(resolve, { type: 'string' })))
await wait(100)
assert.deepEqual(resolver.getSchema('name'), { type: 'string' })`),
      ],
    },
    twin: {
      what: 'Awaits the loader, which the test makes slow on purpose',
      code: [
        method(`async loadSchema (schemaId, load) {
  if (this.hasSchema(schemaId)) return
  this.addSchema(await load(schemaId), schemaId)
}`),
      ],
      tests: [
        withResolver(`const slowLoader = async () => {
  await wait(10)
  return { type: 'string' }
}
await resolver.loadSchema('name', slowLoader)
assert.deepEqual(resolver.getSchema('name'), { type: 'string' })`),
      ],
    },
  },
].map((pair) => ({ repository: REFS, ...pair }));
