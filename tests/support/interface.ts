// The rules, schemas and entry points as lines of fact. An addition only adds lines; a removal or a change takes one away.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT_IN_RULES } from '@oguard/verdict';
import { ROOT } from '../../tools/scratch.mjs';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const json = (path) => JSON.parse(read(path));

export const ruleFacts = () =>
  [...BUILT_IN_RULES].map(([id, { fast, final }]) => `${id}: ${fast} in fast mode, ${final} in final mode`);

/** What a JSON Schema accepts. */
function schemaFacts(path, schema, root = schema) {
  const within = (suffix, inner) => (inner && typeof inner === 'object' ? schemaFacts(path + suffix, inner, root) : []);
  const referred = schema.$ref
    ?.split('/')
    .slice(1)
    .reduce((found, key) => found[key], root);
  const keys = Object.keys(schema.properties ?? {});
  return [
    ...[referred, ...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap((each) => within('', each)),
    ...[schema.type ?? []].flat().map((type) => `${path}: ${type}`),
    ...(schema.enum ?? ('const' in schema ? [schema.const] : [])).map((value) => `${path} = ${JSON.stringify(value)}`),
    ...('default' in schema ? [`${path} defaults to ${JSON.stringify(schema.default)}`] : []),
    ...keys.flatMap((key) => within(`.${key}`, schema.properties[key])),
    // A new required key, or an old one that becomes so, changes this line.
    ...(keys.length > 0 ? [`${path} requires ${schema.required?.toSorted().join(', ') || 'nothing'}`] : []),
    ...within('.*', schema.additionalProperties),
    ...within('[]', schema.items),
  ];
}

export function fileFacts() {
  const { executors, generators } = { ...json('executors/executors.json'), ...json('executors/generators.json') };
  const { bin, exports } = json('package.json');
  return [
    ...['policy', 'contract'].flatMap((name) => schemaFacts(name, json(`schemas/${name}.schema.json`))),
    ...Object.entries({ executor: executors, generator: generators }).flatMap(([kind, all]) =>
      Object.keys(all).flatMap((name) => schemaFacts(`${kind} oguard:${name}`, json(join('executors', all[name].schema)))),
    ),
    ...Object.keys(bin).map((name) => `bin ${name}`),
    ...Object.keys(exports).map((name) => `export ${name}`),
  ];
}
