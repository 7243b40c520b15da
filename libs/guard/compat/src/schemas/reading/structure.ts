// What the keys of an object are, without knowing which kind of object it is.
import { isObject } from './json.ts';
import type { Node } from './source.ts';

/** Their keys are names that an author chose, so `description` or `enum` there is no keyword. */
const NAME_MAPS = new Set(
  `properties patternProperties $defs definitions dependentSchemas dependentRequired dependencies mapping paths webhooks callbacks
  responses headers content encoding schemas parameters requestBodies pathItems securitySchemes securityDefinitions security`.split(
    /\s+/,
  ),
);

const PROSE = new Set([
  'description',
  'summary',
  'title',
  'example',
  'examples',
  'externalDocs',
  'info',
  'tags',
  '$comment',
  'links',
]);
const DATA = new Set(['const', 'enum', 'default']);

export type Part = 'object' | 'names' | 'data' | 'prose';

export function partAt(holder: Part, key: string): Part {
  if (holder === 'names') return 'object';
  if (holder !== 'object') return holder;
  if (key === 'x-webhooks') return 'names';
  if (PROSE.has(key) || key.startsWith('x-')) return 'prose';
  return DATA.has(key) ? 'data' : NAME_MAPS.has(key) ? 'names' : 'object';
}

/** The objects and lists in a node that may hold schemas or references. */
export function partsIn(node: Node, part: Part): [Node, Part][] {
  return node.keys.flatMap((key): [Node, Part][] => {
    // An `enum` that is no list can only be a reference to one.
    const inner = key === 'enum' && isObject(node.get(key)) ? 'object' : partAt(part, key);
    return typeof node.get(key) === 'object' && (inner === 'object' || inner === 'names') ? [[node.at(key), inner]] : [];
  });
}
