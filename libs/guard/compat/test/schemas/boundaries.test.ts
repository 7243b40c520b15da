import { expect, test } from 'vitest';
import { namedBoundary, needsContent } from '../../src/schemas/boundaries.ts';

const SCHEMA = '{ "$schema": "http://json-schema.org/draft-07/schema#" }';

test.each([
  ['prisma/migrations/20240101_init/migration.sql', '', 'migration'],
  ['drizzle/0001_tidy.sql', '', 'migration'],
  ['sql/V2_1__orders.sql', '', 'migration'],
  ['migrations/20240101120000_orders.js', 'exports.up = (db) => db.raw(text)', 'migration'],
  ['src/migration/AddOrders.ts', 'class AddOrders implements MigrationInterface {}', 'migration'],
  ['db/migrate/20240101_orders.rb', '', 'migration'],
  ['queries/report.sql', '', undefined],
  ['migrations/README.md', '', undefined],
  ['migrations/20240101_orders.test.ts', 'knex', undefined],
  ['drizzle/meta/_journal.json', '{}', undefined],
  ['src/migrations/update-2-0-0/rename.ts', "import { Tree } from '@nx/devkit'", undefined],
  ['proto/order.proto', '', 'event-schema'],
  ['avro/order.avsc', '', 'event-schema'],
  ['docs/bus.yaml', 'asyncapi: 3.0.0', 'event-schema'],
  ['schemas/events/paid.json', SCHEMA, 'event-schema'],
  ['paid.json', '{ "type": "object", "properties": { "specversion": {} } }', 'event-schema'],
  ['schemas/order.json', SCHEMA, undefined],
  ['events/sample.json', '{ "id": 1 }', undefined],
  ['src/events/paid.ts', '', undefined],
  ['fixtures/order.proto', '', undefined],
])('%s', (path, content, kind) => {
  const boundary = namedBoundary(path, needsContent(path) ? content : undefined);
  expect(boundary).toEqual(kind && { kind, name: `${kind.replace('-', ' ')} ${path}` });
});
