import { posix } from 'node:path';
import { Node, remembered } from './node.ts';
import type { Source, State } from './source.ts';
import { partsIn, type Part } from './structure.ts';

export interface Unresolved {
  problem: 'remote' | 'dangling' | 'unreadable';
  /** The reference as it is written. */
  at: Node;
  /** The same for two references to one thing. */
  target: string;
  /** The file that it points into, if there is one. */
  source?: Source;
}

export type Resolution = Node | Unresolved;

const REFERENCES = ['$ref', '$dynamicRef', '$recursiveRef'];
const resolved = new WeakMap<Node, Resolution>();
const indexes = new WeakMap<Source, Map<string, Node>>();
const owners = new WeakMap<State, Map<string, Node | undefined>>();

/** A dynamic reference is followed to where it points before any other schema overrides it. */
export function referenceIn(node: Node): Node | undefined {
  const key = REFERENCES.find((one) => typeof node.get(one) === 'string');
  return key === undefined ? undefined : node.at(key);
}

/** `at` holds a URI reference. Nothing is fetched. */
export function resolve(at: Node): Resolution {
  let result = resolved.get(at);
  if (!result) resolved.set(at, (result = look(at, at.text ?? '')));
  return result;
}

/** The end of a chain of references. */
export function follow(start: Node): Resolution {
  const seen = new Set<Node>();
  for (let node: Resolution = start; ;) {
    const at: Node | undefined = node instanceof Node ? referenceIn(node) : undefined;
    if (!at) return node;
    if (seen.has(at)) return { problem: 'dangling', at, target: at.text! };
    seen.add(at);
    node = resolve(at);
  }
}

function look(at: Node, written: string): Resolution {
  const [address = '', fragment = ''] = written.split(/#(.*)/s);
  const scope = scopeOf(at);
  const url = address === '' ? scope.url : urlOf(address, scope.url);
  const resource = address === '' ? scope.root : findResource(at.source, address, url);
  if (!resource) {
    const isRemote = !url.startsWith('file:///') || /^file:/i.test(address);
    return { problem: isRemote ? 'remote' : 'dangling', at, target: isRemote ? `${url}#${fragment}` : written };
  }
  const { source } = resource;
  if (!source.root.exists) return { problem: 'unreadable', at, target: written, source };
  const name = decoded(fragment);
  const found =
    name === '' || name.startsWith('/')
      ? (descend(resource, name) ?? descend(source.root, name))
      : indexOf(source).get(`${scopeOf(resource).url}#${name}`);
  return found ?? { problem: 'dangling', at, target: written, source };
}

function findResource(from: Source, address: string, url: string): Node | undefined {
  const { state } = from;
  const own = indexOf(from).get(url);
  if (own) return own;
  if (/^([a-z][\w+.-]*:|\/\/)/i.test(address)) return ownerOf(state, url);
  // Files that refer to each other usually lie as their ids do, and two versions of a schema may share an id.
  const path = posix.join(address.startsWith('/') ? '.' : posix.dirname(from.path), decoded(address));
  return state.source(path)?.root ?? ownerOf(state, url) ?? ownerOf(state, urlOf(address, 'file:///'));
}

/** The schema anywhere in the repository that has this id. */
function ownerOf(state: State, url: string): Node | undefined {
  const known = owners.get(state) ?? new Map<string, Node | undefined>();
  owners.set(state, known);
  if (!known.has(url)) {
    const name = decoded(url.split(/[/:]/).at(-1)!);
    const holders = state.files.schemas(state.side).filter((path) => state.files.text(state.side, path)!.includes(name));
    const bare = (node: Node): boolean => urlOf(idOf(node) ?? '#', 'file:///') === url;
    const sources = holders.map((path) => state.source(path)!);
    known.set(url, sources.map((source) => indexOf(source).get(url)).find(Boolean) ?? sources.map(({ root }) => root).find(bare));
  }
  return known.get(url);
}

function descend(root: Node, pointer: string): Node | undefined {
  let node = root;
  for (const step of pointer.split('/').slice(1)) node = node.at(step.replaceAll('~1', '/').replaceAll('~0', '~'));
  return node.exists ? node : undefined;
}

export function idOf(node: Node): string | undefined {
  const id = node.get('$id') ?? (/draft-0[34]/.test(node.source.root.at('$schema').text ?? '') ? node.get('id') : undefined);
  return typeof id === 'string' ? id : undefined;
}

/** The nearest schema with an id, against which references are read. */
const scopeOf = remembered((node: Node): { root: Node; url: string } => {
  const outer = node.parent ? scopeOf(node.parent) : { root: node, url: urlOf(encodeURI(node.source.path), 'file:///') };
  const id = idOf(node);
  return id === undefined || id.startsWith('#') ? outer : { root: node, url: urlOf(id, outer.url) };
});

/** A file's schemas by id and by anchor. */
function indexOf(source: Source): Map<string, Node> {
  const known = indexes.get(source);
  if (known) return known;
  const index = new Map<string, Node>();
  indexes.set(source, index);
  const queue: [Node, Part][] = /\$(id|anchor|dynamicAnchor)\b|draft-0[34]/.test(source.text) ? [[source.root, 'object']] : [];
  for (const [node, part] of queue) {
    const id = idOf(node);
    if (id !== undefined && !id.startsWith('#')) index.set(scopeOf(node).url, node);
    for (const anchor of [node.get('$anchor'), node.get('$dynamicAnchor'), id?.split('#')[1]])
      if (typeof anchor === 'string' && anchor !== '') index.set(`${scopeOf(node).url}#${anchor}`, node);
    for (const inner of partsIn(node, part)) queue.push(inner);
  }
  return index;
}

const urlOf = (address: string, base: string): string =>
  (URL.canParse(address, base) ? new URL(address, base).href : address).split('#')[0]!;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
