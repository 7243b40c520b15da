// Why the agent stops, as far as its last message and the host tell. Only English is understood, but for a question mark.
import type { BackgroundTask, Pause } from '@oguard/model';

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

const OPENER =
  /^(all |that's |ok(ay)?,? |great,? )?(done|finished|complete|completed|fixed|implemented|resolved|set|ready)\b(?! (up|to|for your|with the (first|second|next)))/;
const ACHIEVED = 'fixed|implemented|completed|finished|resolved';
const EDITED =
  'added|updated|refactored|renamed|removed|replaced|changed|made|applied|moved|created|corrected|migrated|rewrote|rewritten|wrote|written|built|extracted|simplified|switched|wired|patched';
const saysItDid = (verbs: string): RegExp[] => [
  new RegExp(`^(i've|i have|we've|we have|i|we)( now| just| successfully| also)* (${verbs})\\b`),
  new RegExp(`^(successfully )?(${verbs}) \\S`),
  new RegExp(`\\b(is|are|'s|'m|am|has been|have been)( now| all| fully)* (${verbs})\\b`),
];
/** The work as a whole is done. */
const CLAIMS = [
  OPENER,
  ...saysItDid(ACHIEVED),
  /\b(is|are|'s|'m|am|has been|have been)( now| all| fully)* (done|complete|ready(?! to (start|begin|write|add|go on))|working(?! on))\b/,
  /\b(should|will) (now (work|pass|be)|(work|pass) now|be fixed|fix (it|the|this))\b|\bnow works\b|\bworks now\b|\btask completed?\b/,
  /\b(tests|checks) (all |now |still )?(pass|are (passing|green))\b|\beverything (works|passes)\b|\bsummary of (the |my )?changes\b/,
];
/** Something was changed, which may be only a step. */
const REPORTS = [...saysItDid(EDITED), /\b(is|are|'s) (now )?in place\b|\w now (?!is|has|needs|fails)[a-z]+s\b/];
const HEDGE = /\b(not|never|no longer|almost|nearly|partly|partially|half|once|when|until|if|before|after|whether|yet)\b|n't\b/;
const BUT = /\b(but|except|apart from|so far)\b/;
const GOES_ON = anyOf(
  /^(next|now|then),? (i('ll| will| am going| need)|let me)\b(?! know)/,
  /\b(still (need|have) to|remains? to be done|not (yet )?(done|finished|complete)|need your (help|input))\b/,
  /\bbefore i (go on|continue|finish|proceed|choose|pick|decide)\b|\byou (asked|told|wanted) me to (ask|check)\b/,
);
const GIVES_UP = anyOf(
  /\b(can ?not|can't|could ?not|couldn't|unable to|(not|n't) (been )?able to|failed to|no way to) (\w+ly )?(be (done|fixed|mended|made|met|proven|completed|finished|tested|reproduced)|do|get|make|fix|mend|repair|finish|complete|prove|reproduce|resolve|implement|satisfy|meet|(write|add) an? (\w+ )?test)\b/,
  /\b(is|'s) (not possible|impossible)\b|\bisn't possible\b|\bi('m| am) (stuck|blocked)\b|\b(i give|i gave|giving) up\b/,
);

const QUESTION = /[?？؟]\W*$/;
const REQUEST = anyOf(
  /\b(let me know|tell me) (which|what|whether|how|where)\b|\bplease (confirm|choose|pick|decide|clarify|specify|advise|provide|tell me)\b/,
  /\b(need|wait(ing)? for|await(ing)?) your (answer|decision|choice|confirmation|approval|input|go-ahead|reply|help)\b/,
);
/** A closing offer of more is politeness, and the work does not wait for its answer. */
const OFFER =
  /\b(anything|what|something) else\b|\b(also|too|as well|next)\b\W*$|\b(me to|i) (also|commit|push|open)\b|\bany (other |more )?questions\b/;
const OFFER_OF_WORK = /\b((want|like) me to|shall i|should i) (add|write|update|run|document|clean|tidy|look|do)\b(?!.* or )/;
const TO_THE_USER = /\b(you|your|should|shall|please|me)\b/;
const WAITS =
  /\b(waiting|wait) (for|on|until)\b|\bi('ll| will) (wait|report back|check back)\b|\bstill running\b|\b(once|when) (it|that|they|the [\w -]+) (finish|complete|end)(e?s)?\b/;
/** A command that is not expected to end, and so will not wake the agent. */
const NEVER_ENDS = /\b(dev|serve|server|start|preview|storybook|watch|nodemon|tail|vite(?! build)|up)\b/i;

/** Quotations and code say nothing of the work. */
const sentencesOf = (text: string): string[] =>
  text
    .slice(-20_000)
    .replace(/```[^]*?(```|(?![^]))|`[^`\n]*`|"[^"\n]*"|^>.*/gm, ' code ')
    .toLowerCase()
    .replaceAll('’', "'")
    .split(/(?<=[.!?:;])\s+|\n/)
    .map((sentence) => sentence.replace(/^[^\p{L}]+|[*_]/gu, ''))
    .filter(Boolean);

/** A question, a condition or a negation states nothing. */
const states = (sentence: string, patterns: RegExp[]): boolean =>
  !QUESTION.test(sentence) &&
  patterns.some((pattern) => {
    const match = pattern.exec(sentence);
    return match !== null && !HEDGE.test(sentence.slice(0, match.index + match[0].length));
  });

function isWaiting(sentences: string[], background: BackgroundTask[] | undefined): boolean {
  const saysSo = sentences.some((sentence) => WAITS.test(sentence));
  if (background === undefined) return saysSo;
  return background.some(({ kind, command = '' }) => saysSo || (kind === 'command' && !NEVER_ENDS.test(command)));
}

export interface Ending {
  /** `ends`: it says nothing of how the work stands. `goes-on`: it says that some is left. */
  why: 'done' | 'ends' | 'goes-on' | Pause;
  /** It says that something cannot be done. */
  givesUp: boolean;
}

export function endingOf(text: string, background?: BackgroundTask[]): Ending {
  const sentences = sentencesOf(text);
  const has = (pattern: RegExp): boolean => sentences.some((sentence) => pattern.test(sentence));
  const ending = (why: Ending['why']): Ending => ({ why, givesUp: has(GIVES_UP) });
  // A subagent may still be editing, and wakes the agent when it ends.
  if (background?.some(({ kind }) => kind === 'agent')) return ending('waits');
  const isSureOfIt = (sentence: string): boolean => states(sentence, CLAIMS) && !BUT.test(sentence);
  const isBareClaim = sentences.some((sentence) => /^(all )?(done|finished)\W*$/.test(sentence) && !QUESTION.test(sentence));
  if (isBareClaim || (sentences.some(isSureOfIt) && !has(GOES_ON))) return ending('done');
  const asks = (sentence: string): boolean => (QUESTION.test(sentence) && !OFFER.test(sentence)) || REQUEST.test(sentence);
  const lastReport = has(GOES_ON) ? -1 : sentences.findLastIndex((sentence) => states(sentence, [...CLAIMS, ...REPORTS]));
  // A question that the message goes on to answer, such as a heading, waits for nobody.
  const waitsForAnswer = (sentence: string, index: number): boolean =>
    asks(sentence) && (index > lastReport || TO_THE_USER.test(sentence)) && !(lastReport >= 0 && OFFER_OF_WORK.test(sentence));
  if (sentences.some(waitsForAnswer)) return ending('asks');
  if (isWaiting(sentences, background)) return ending('waits');
  if (has(GOES_ON) || has(GIVES_UP)) return ending('goes-on');
  return ending(sentences.some((sentence) => states(sentence, [...CLAIMS, ...REPORTS])) ? 'done' : 'ends');
}

export const pauseOf = ({ why }: Ending): Pause | undefined =>
  why === 'asks' || why === 'waits' || why === 'interrupted' ? why : undefined;

export const isPause = (ending: Ending): boolean => pauseOf(ending) !== undefined;

export function claimsDone(text: string): boolean {
  const { why, givesUp } = endingOf(text);
  return why === 'done' && !givesUp;
}
