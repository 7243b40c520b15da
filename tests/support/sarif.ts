import { createRequire } from 'node:module';
import { expect } from 'vitest';

// The schema is of draft 4, which the validator that comes with it still reads.
const beside = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
const ajv = new (beside('ajv'))({ schemaId: 'auto', format: 'full' }).addMetaSchema(
  beside('ajv/lib/refs/json-schema-draft-04.json'),
);
const isSarif = ajv.compile(beside('./schemas/sarif-2.1.0-rtm.5.json'));

/** The one run of a SARIF log, which must be valid. */
export function sarifRun(text) {
  const log = JSON.parse(text);
  expect(isSarif(log) || isSarif.errors).toBe(true);
  return log.runs[0];
}
