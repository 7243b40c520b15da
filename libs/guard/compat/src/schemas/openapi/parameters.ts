// Parameters and response headers: named values that travel beside a body.
import type { Use } from '../findings.ts';
import { canonical } from '../reading/json.ts';
import { follow } from '../reading/references.ts';
import { Node } from '../reading/source.ts';
import { removed } from '../sentence.ts';
import type { Judge } from '../values/judge.ts';
import { entriesIn, followBoth, isObscured } from './objects.ts';

interface Field {
  /** Its entry in a list or map, which may be a reference. */
  entry: Node;
  node: Node;
  place: string;
  label: string;
}

export interface ParameterLists {
  template: string;
  /** The path's, then the operation's, which override them. */
  lists: Node[];
}

function parametersOf({ template, lists }: ParameterLists): Map<string, Field> {
  const variables = Array.from(template.matchAll(/\{([^}]*)\}/g), ([, name]) => name!);
  const fields = new Map<string, Field>();
  for (const entry of lists.flatMap(entriesIn)) {
    const node = follow(entry);
    if (!(node instanceof Node)) continue;
    const [place, name] = [String(node.get('in')), String(node.get('name'))];
    // A path parameter's name never travels, and a header's case does not count.
    const key =
      place === 'path' && variables.includes(name) ? variables.indexOf(name) : place === 'header' ? name.toLowerCase() : name;
    fields.set(`${place} ${key}`, { entry, node, place, label: `${place} parameter \`${name}\`` });
  }
  return fields;
}

export function compareParameters(judge: Judge, old: ParameterLists, now: ParameterLists, use: Use): void {
  const [had, has] = [old, now].map(({ lists }) => [...lists, ...lists.flatMap(entriesIn)].map(follow));
  const isPartial = isObscured(judge, had!, has!, now.lists.at(-1)!);
  const gap = ({ entry }: Field): Node => now.lists[old.lists.indexOf(entry.parent!)] ?? now.lists.at(-1)!;
  compareFields(judge, parametersOf(old), parametersOf(now), use, isPartial ? undefined : gap);
}

export function compareHeaders(judge: Judge, oldResponse: Node, newResponse: Node, use: Use): void {
  const maps = followBoth(judge, oldResponse.at('headers'), newResponse.at('headers'));
  if (!maps) return;
  const [olds, news] = maps.map(
    ({ children }) =>
      new Map(
        children
          .filter(({ key }) => key!.toLowerCase() !== 'content-type')
          .map((entry) => [entry.key!.toLowerCase(), { entry, node: entry, place: 'header', label: `header \`${entry.key}\`` }]),
      ),
  );
  compareFields(judge, olds!, news!, use, ({ entry }) => maps[1].at(entry.key!));
}

function isRequired({ node, place }: Field): boolean {
  const target = follow(node);
  return place === 'path' || (target instanceof Node && target.get('required') === true);
}

/** `gap` is where a field that is gone would be. Without it, the lists are not known in full. */
function compareFields(
  judge: Judge,
  olds: Map<string, Field>,
  news: Map<string, Field>,
  use: Use,
  gap?: (old: Field) => Node,
): void {
  const isSent = use.role === 'request';
  for (const [key, old] of olds) {
    const now = news.get(key);
    if (now) compareField(judge, old, now, use);
    else if (gap && old.place !== 'path') {
      const difference = { at: gap(old), was: canonical(old.node.value), is: 'absent', sentence: removed(`the ${old.label}`) };
      judge.findings.add({ ...difference, effect: isSent ? 'suspected' : 'breaking' }, use);
    }
  }
  for (const [key, now] of news) {
    // The template already made callers fill in a path parameter that was not described.
    if (olds.has(key) || !gap || now.place === 'path') continue;
    const sentence = `the ${isRequired(now) ? 'required ' : ''}${now.label} was added`;
    const effect = isSent && isRequired(now) ? 'breaking' : 'compatible';
    // OpenAPI says to ignore these as parameters, and callers send them already.
    const doubtful = use.doubtful || key === 'header content-type' || key === 'header accept';
    judge.findings.add({ effect, at: now.entry, was: 'absent', is: canonical(now.node.value), sentence }, { ...use, doubtful });
  }
}

const schemaOf = (field: Node): Node => (field.at('content').children[0] ?? field).at('schema');

function compareField(judge: Judge, had: Field, has: Field, outer: Use): void {
  const [old, now] = followBoth(judge, had.node, has.node) ?? [];
  if (!old || !now) return;
  const { findings } = judge;
  const use = { ...outer, part: [outer.part, has.label].filter(Boolean).join(' ') };
  const isSent = use.role === 'request';
  if (isRequired(had) !== isRequired(has)) {
    const sentence = `the ${has.label} is ${isRequired(has) ? 'now' : 'no longer'} required`;
    findings.note(
      isRequired(has) === isSent ? 'breaking' : 'compatible',
      old.at('required'),
      now.at('required'),
      sentence,
      outer,
    );
  }
  for (const key of ['allowEmptyValue', 'allowReserved', 'deprecated']) {
    if ((old.get(key) === true) === (now.get(key) === true)) continue;
    const effect = key !== 'deprecated' && (old.get(key) === true) === isSent ? 'breaking' : 'compatible';
    findings.add({ effect, at: now.at(key), keyword: key, was: canonical(old.get(key)), is: canonical(now.get(key)) }, use);
  }
  const current = judge.containersIn(schemaOf(now));
  const containers = [...judge.containersIn(schemaOf(old))].filter((type) => current.has(type));
  const [was, is] = [old, now].map((field) => spellingOf(field, has.place, containers)) as [string, string];
  if (was !== is) {
    const key = ['style', 'explode', 'content'].find((one) => canonical(old.get(one)) !== canonical(now.get(one)))!;
    findings.add(
      { effect: 'breaking', at: now.at(key), was, is, sentence: `it was written as ${was} and is now written as ${is}` },
      use,
    );
  }
  const [oldSchema, newSchema] = [schemaOf(old), schemaOf(now)];
  const isSameText = isSent ? judge.fitsAsText(oldSchema, newSchema) : judge.fitsAsText(newSchema, oldSchema);
  if (isSameText && !now.has('content'))
    findings.note('compatible', oldSchema, newSchema, 'its type changed, and the text that travels still fits', use);
  else judge.compare(oldSchema, newSchema, use);
}

/** How a value is written into a URL or a header. Most settings matter only for lists and objects. */
function spellingOf(field: Node, place: string, containers: string[]): string {
  const [media] = field.at('content').keys;
  if (media !== undefined) return media;
  const usual = place === 'query' || place === 'cookie' ? 'form' : 'simple';
  const style = field.at('style').text ?? usual;
  if (containers.length === 0) return style === 'label' || style === 'matrix' ? style : usual;
  const isExploded = style === 'deepObject' || (field.get('explode') ?? style === 'form') === true;
  if (style === 'simple' && !containers.includes('object')) return style;
  return isExploded ? `exploded ${style.endsWith('Delimited') ? 'form' : style}` : style;
}
