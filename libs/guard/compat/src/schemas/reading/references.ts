import { posix } from 'node:path';
import { getOrInsert, isInside, memoize, percentDecoded } from '@oguard/util';
import { declaresSchema, refersToOtherFiles } from '../sniff.ts';
import { Node, type Source, type State } from './source.ts';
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
  if (!resolved.has(at)) {
    // A pointer may lead through the very reference that is being resolved.
    resolved.set(at, { problem: 'dangling', at, target: at.text ?? '' });
    resolved.set(at, look(at, at.text ?? ''));
  }
  return resolved.get(at)!;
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

/** What a node refers to; or the node itself, where that cannot be followed. */
export function behind(node: Node): Node {
  const target = follow(node);
  return target instanceof Node ? target : node;
}

function look(at: Node, written: string): Resolution {
  const anchored = at.key === '$recursiveRef' ? recursiveAnchorOf(at) : undefined;
  if (anchored) return anchored;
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
  const name = percentDecoded(fragment);
  const found =
    name === '' || name.startsWith('/')
      ? (descend(resource, name) ?? descend(source.root, name) ?? (address === '' ? inEnclosingApi(source, name) : undefined))
      : indexOf(source).get(`${scopeOf(resource).url}#${name}`);
  return found ?? { problem: 'dangling', at, target: written, source };
}

/** In an OpenAPI document, the `#` of a recursive reference is meant as the component and not as the file. */
const recursiveAnchorOf = (node: Node): Node | undefined =>
  node.get('$recursiveAnchor') === true ? node : node.parent && recursiveAnchorOf(node.parent);

function findResource(from: Source, address: string, url: string): Node | undefined {
  const { state } = from;
  const own = indexOf(from).get(url);
  if (own) return own;
  if (/^([a-z][\w+.-]*:|\/\/)/i.test(address)) return ownerOf(state, url);
  // Files that refer to each other usually lie as their ids do, and two versions of a schema may share an id.
  const path = posix.join(address.startsWith('/') ? '.' : posix.dirname(from.path), percentDecoded(address));
  return state.source(path)?.root ?? ownerOf(state, url) ?? ownerOf(state, urlOf(address, 'file:///'));
}

/** The schema anywhere in the repository that has this id. */
function ownerOf(state: State, url: string): Node | undefined {
  const known = getOrInsert(owners, state, () => new Map());
  if (!known.has(url)) {
    const name = percentDecoded(url.split(/[/:]/).at(-1)!);
    const holders = state.files.schemas(state.side).filter((path) => state.files.text(state.side, path)!.includes(name));
    const bare = (node: Node): boolean => urlOf(idOf(node) ?? '#', 'file:///') === url;
    const sources = holders.map((path) => state.source(path)!);
    known.set(url, sources.map((source) => indexOf(source).get(url)).find(Boolean) ?? sources.map(({ root }) => root).find(bare));
  }
  return known.get(url);
}

/** Some tools paste a fragment into its document first, so that its `#/components` are the document's. */
function inEnclosingApi({ state, path, root }: Source, pointer: string): Node | undefined {
  if (!pointer.startsWith('/components/') || root.has('components') || root.has('openapi')) return undefined;
  const enclosing = state.files.schemas(state.side).filter((other) => {
    const text = state.files.text(state.side, other)!;
    return isInside(path, posix.dirname(other)) && declaresSchema(text) && refersToOtherFiles(text);
  });
  const found = enclosing.toSorted((a, b) => b.split('/').length - a.split('/').length);
  return found.map((other) => descend(state.source(other)!.root, pointer)).find(Boolean);
}

/** Bundlers let a pointer pass through a reference, as when `components` is a file of its own. */
function descend(root: Node, pointer: string): Node | undefined {
  let node = root;
  for (const step of pointer.split('/').slice(1)) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    node = (node.has(key) ? node : behind(node)).at(key);
  }
  return node.exists ? node : undefined;
}

export function idOf(node: Node): string | undefined {
  const id = node.get('$id') ?? (/draft-0[34]/.test(node.source.root.at('$schema').text ?? '') ? node.get('id') : undefined);
  return typeof id === 'string' ? id : undefined;
}

/** The nearest schema with an id, against which references are read. */
const scopeOf = memoize((node: Node): { root: Node; url: string } => {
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
