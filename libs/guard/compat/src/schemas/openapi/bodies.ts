import type { Use } from '../findings.ts';
import type { Node } from '../reading/source.ts';
import { removed } from '../sentence.ts';
import { compareContent } from './content.ts';
import { followBoth, isExtension, type Exchange } from './objects.ts';
import { compareHeaders } from './parameters.ts';

export function compareRequestBodies({ judge, name, isFlipped }: Exchange, oldEntry: Node, newEntry: Node): void {
  const { findings } = judge;
  const use: Use = { name, role: isFlipped ? 'response' : 'request' };
  if (oldEntry.exists && !newEntry.exists)
    return findings.note(isFlipped ? 'breaking' : 'suspected', oldEntry, newEntry, removed('the request body'), use);
  const [old, now] = followBoth(judge, oldEntry, newEntry) ?? [];
  if (!old || !now?.exists) return;
  const isRequired = now.get('required') === true;
  if (!old.exists) {
    const sentence = `${isRequired ? 'a required' : 'an optional'} request body was added`;
    return findings.note(isRequired && !isFlipped ? 'breaking' : 'compatible', old, newEntry, sentence, use);
  }
  if (isRequired !== (old.get('required') === true)) {
    const sentence = `the request body is ${isRequired ? 'now' : 'no longer'} required`;
    findings.note(isRequired === isFlipped ? 'compatible' : 'breaking', old.at('required'), now.at('required'), sentence, use);
  }
  compareContent(judge, old, now, { ...use, part: 'request body' });
}

const statusOf = ({ key }: Node): string => key!.toUpperCase();

const isSuccess = (response: Node): boolean => /^[23]/.test(response.key!);

/** The entry that describes a status: its own, its range's, or the default. */
function entryFor(entries: Node[], response: Node): Node | undefined {
  // Beside a success of its own, `default` stands for errors.
  const fallback = isSuccess(response) && entries.some(isSuccess) ? [] : ['DEFAULT'];
  return [statusOf(response), `${statusOf(response)[0]}XX`, ...fallback]
    .map((status) => entries.find((entry) => statusOf(entry) === status))
    .find(Boolean);
}

export function compareResponses({ judge, name, isFlipped }: Exchange, oldMap: Node, newMap: Node): void {
  const maps = followBoth(judge, oldMap, newMap);
  if (!maps) return;
  const { findings } = judge;
  const use: Use = { name, role: isFlipped ? 'request' : 'response' };
  const [olds, news] = maps.map(({ children }) => children.filter((entry) => !isExtension(entry))) as [Node[], Node[]];
  const compare = (oldEntry: Node, newEntry: Node): void => {
    const [old, now] = followBoth(judge, oldEntry, newEntry) ?? [];
    if (!old || !now) return;
    // An error that gets an entry of its own may only have been described at last.
    const doubtful = statusOf(oldEntry) !== statusOf(newEntry) && !isSuccess(oldEntry) && !isSuccess(newEntry);
    const inner = { ...use, part: `response ${newEntry.key}`, doubtful };
    compareHeaders(judge, old, now, inner);
    compareContent(judge, old, now, inner);
  };
  let lostSuccess = false;
  for (const old of olds) {
    const now = entryFor(news, old);
    if (now) compare(old, now);
    if (now && statusOf(now) === statusOf(old)) continue;
    const isSpelledOut = !isFlipped && news.some((one) => entryFor(olds, one) === old);
    const isLost = !now && !isSpelledOut && (isSuccess(old) || olds.length === 1);
    lostSuccess ||= isLost;
    const effect = isLost ? 'breaking' : isFlipped && !now ? 'suspected' : 'compatible';
    findings.note(effect, old, maps[1].at(old.key!), removed(`the response ${old.key}`), use);
  }
  for (const now of news) {
    const old = entryFor(olds, now);
    if (old && statusOf(old) === statusOf(now)) continue;
    if (old) compare(old, now);
    const isSurprise = !isFlipped && !old && !lostSuccess && now.key!.startsWith('2') && olds.some(isSuccess);
    findings.note(isSurprise ? 'suspected' : 'compatible', maps[0].at(now.key!), now, `the response ${now.key} was added`, use);
  }
}
