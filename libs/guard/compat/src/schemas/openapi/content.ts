import type { Use } from '../findings.ts';
import { canonical } from '../reading/json.ts';
import type { Node } from '../reading/source.ts';
import { removed } from '../sentence.ts';
import type { Judge } from '../values/judge.ts';
import { followBoth } from './objects.ts';

const mediaTypeOf = ({ key }: Node): string =>
  key!
    .toLowerCase()
    .replace(/\s|"/g, '')
    .replace(/;charset=utf-8/, '');

/** The most specific entry that applies to a media type. */
function entryFor(entries: Node[], type: string): Node | undefined {
  const bare = type.split(';')[0]!;
  return [type, bare, bare.replace(/\/.*/, '/*'), '*/*']
    .map((wanted) => entries.find((entry) => mediaTypeOf(entry) === wanted))
    .find(Boolean);
}

/** Compares the `content` of two bodies. */
export function compareContent(judge: Judge, oldBody: Node, newBody: Node, use: Use): void {
  const maps = followBoth(judge, oldBody.at('content'), newBody.at('content'));
  if (!maps) return;
  const { findings } = judge;
  const [olds, news] = maps.map(({ children }) => children) as [Node[], Node[]];
  const paired = new Set<Node>();
  for (const old of olds) {
    const exact = entryFor(news, mediaTypeOf(old));
    // A response that was of any type may settle on one.
    const narrower = use.role === 'response' ? news.filter((now) => entryFor(olds, mediaTypeOf(now)) === old) : [];
    const matches = new Set([...(exact ? [exact] : []), ...narrower]);
    if (matches.size === 0) findings.note('breaking', old, maps[1].at(old.key!), removed(`the media type ${old.key}`), use);
    for (const now of matches) {
      if (mediaTypeOf(now) === mediaTypeOf(old)) paired.add(now);
      compareMedia(judge, old, now, use);
    }
  }
  for (const now of news.filter((one) => !paired.has(one))) {
    findings.note('compatible', maps[0].at(now.key!), now, `the media type ${now.key} was added`, use);
    const wider = use.role === 'request' ? entryFor(olds, mediaTypeOf(now)) : undefined;
    if (wider) compareMedia(judge, wider, now, use);
  }
}

/** OpenAPI 3.1 describes raw bytes by leaving the schema out. */
const isRawBytes = (schema: Node): boolean =>
  schema.keys.every((key) => /^(type|format|contentMediaType|description)$/.test(key)) &&
  (schema.get('format') === 'binary' || schema.has('contentMediaType') || schema.keys.length === 0);

function compareMedia(judge: Judge, oldEntry: Node, newEntry: Node, use: Use): void {
  const [old, now] = followBoth(judge, oldEntry, newEntry) ?? [];
  if (!old || !now) return;
  if (/json/.test(oldEntry.key!) || ![old, now].every((entry) => isRawBytes(entry.at('schema'))))
    judge.compare(old.at('schema'), now.at('schema'), use);
  const settings = (part: Node): string => canonical(['contentType', 'style', 'explode'].map((key) => part.get(key)));
  for (const name of new Set([...old.at('encoding').keys, ...now.at('encoding').keys])) {
    const [had, has] = [old.at('encoding').at(name), now.at('encoding').at(name)];
    if (settings(had) !== settings(has))
      judge.findings.note(had.exists ? 'suspected' : 'compatible', had, has, `the encoding of \`${name}\` changed`, use);
  }
}
