// What a parsed file is, by its content.
import { isObject } from './reading/json.ts';
import type { Node, Source } from './reading/source.ts';
import { isEventPath } from './sniff.ts';
import { typeNames } from './values/facets.ts';
import { COMPARED, isUnderstood, TYPE_NAMES } from './values/keywords.ts';
import type { Dialect } from './values/shape.ts';

/** `unsupported` is Swagger 2, or an OpenAPI later than 3.1. */
export type Kind = Dialect | 'unsupported';

export interface SchemaDocument {
  path: string;
  kind: Kind;
  /** A JSON Schema that describes an event. */
  event: boolean;
}

export function kindOf({ root }: Source): Kind | undefined {
  if (!isObject(root.value)) return undefined;
  const version = canonicalVersion(root.get('openapi') ?? root.get('swagger'));
  if (version && ['info', 'paths', 'components', 'webhooks'].some((key) => isObject(root.get(key))))
    return /^3(\.0|$)/.test(version) ? 'openapi-3.0' : /^3\.1(\.|$)/.test(version) ? 'openapi-3.1' : 'unsupported';
  return declaresDraft(root) || isEvidentSchema(root) ? 'json-schema' : undefined;
}

function canonicalVersion(value: unknown): string | undefined {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  return /^\d/.test(text) ? text : undefined;
}

export const declaresDraft = (root: Node): boolean =>
  /^https?:\/\/(json-schema\.org\/|spec\.openapis\.org\/oas\/[\d.]+\/dialect)/.test(root.at('$schema').text ?? '');

const hasType = (node: Node): boolean => node.has('type') && typeNames(node.at('type')).every((name) => TYPE_NAMES.has(name));

const isSchemaLike = (node: Node): boolean =>
  hasType(node) || ['$ref', 'enum', 'const', 'allOf', 'anyOf', 'oneOf', 'properties'].some((key) => node.has(key));

function holdsSchemas({ children }: Node): boolean {
  // A search index's mapping has the same form, with types of its own.
  if (children.some((child) => typeof child.get('type') === 'string' && !hasType(child))) return false;
  return children.some(isSchemaLike) && children.every(({ value }) => isObject(value) || typeof value === 'boolean');
}

/** With no `$schema` to say so, it takes structure that other data is unlikely to have. */
function isEvidentSchema(root: Node): boolean {
  const isPure = root.keys.every(isUnderstood);
  const isOwnConfig = root.has('$schema') && !isPure;
  if (root.get('type') === 'object' && holdsSchemas(root.at('properties'))) return !isOwnConfig;
  if (!isPure) return false;
  if (['properties', '$defs', 'definitions', 'allOf', 'anyOf', 'oneOf'].some((key) => holdsSchemas(root.at(key)))) return true;
  const isNamedSo = root.has('$id') || /schema/i.test(root.source.path);
  return isSchemaLike(root) && (isNamedSo || (hasType(root) && isSchemaLike(root.at('items'))));
}

export const isEvent = ({ path, root }: Source): boolean => isEventPath(path) || root.at('properties').has('specversion');

/** The named schemas of a document that offers nothing else: no operation, and no constraint at its root. */
export function libraryOf({ root }: Source, kind: Kind): Node[] | undefined {
  if (kind === 'json-schema') {
    const isBare = root.keys.every((key) => key === 'type' || !COMPARED.has(key));
    const lists = [root.at('$defs'), root.at('definitions')].filter(({ exists }) => exists);
    return isBare && lists.length > 0 ? lists : undefined;
  }
  return ['paths', 'webhooks'].every((key) => root.at(key).keys.length === 0) ? [root.at('components').at('schemas')] : undefined;
}
