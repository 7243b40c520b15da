// Turns schemas/ into types and standalone validators: compiling a schema at run time costs 120 ms.
// Also gathers each language's file names for the lowest libraries, which may not import a language.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import Ajv from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';

const types = new URL('../libs/base/model/src/generated/', import.meta.url);
const validators = new URL('../libs/guard/contract/src/generated/', import.meta.url);
for (const folder of [types, validators]) mkdirSync(folder, { recursive: true });

for (const name of ['contract', 'policy']) {
  const schema = JSON.parse(readFileSync(new URL(`../schemas/${name}.schema.json`, import.meta.url), 'utf8'));
  // Coercion lets one string stand for a list; verbose errors carry the keys that would have been valid.
  // With all errors at once, a file with a slip in every entry is mended in one pass.
  // Strict numbers would spare a coerced `Infinity` every bound.
  const ajv = new Ajv({
    code: { source: true, esm: true },
    coerceTypes: 'array',
    allowUnionTypes: true,
    verbose: true,
    allErrors: true,
    strictNumbers: false,
  });
  const validator = standalone(ajv, ajv.compile(schema));
  writeFileSync(new URL(`${name}-validator.ts`, validators), `// @ts-nocheck\n${validator}\n`);
  writeFileSync(new URL(`${name}.ts`, types), await compile(schema, name, { format: false }));
}

const languages = new URL('../libs/languages/', import.meta.url);
const entries = readdirSync(languages)
  .toSorted()
  .map((name) => [name, new URL(`${name}/file-names.json`, languages)])
  .filter(([, file]) => existsSync(file))
  .map(([name, file]) => `  ${name}: ${JSON.stringify(JSON.parse(readFileSync(file, 'utf8')))},\n`);
writeFileSync(
  new URL('../libs/base/util/src/gathered-file-names.ts', import.meta.url),
  `// The build writes this from libs/languages/*/file-names.json. Edit those, and commit the result.
import type { FileNames } from './file-names.ts';

export const FILE_NAMES = {
${entries.join('')}} satisfies Record<string, FileNames>;
`,
);
