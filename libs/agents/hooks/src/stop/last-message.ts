// Why the agent stops, as far as its last message and the host tell. Only English is understood, but for a question mark.
import type { BackgroundTask, Pause } from '@oguard/model';
import * as phrases from './phrases.ts';

const CODE_OR_QUOTATION = /```[^]*?(```|(?![^]))|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|^>.*/gm;
/** A question may also follow a claim after a dash or a comma. */
const BETWEEN_SENTENCES =
  /(?<=[.!?:;])\s+|(?<=[？؟。])|\n|(?:,|\s-|\s?[—–])\s?(?=(?:so |and )?(?:shall|should|do|would|want|which|what|anything)\b[^.\n]{0,300}\?)/;

/** Quotations and code say nothing of the work. An agent may open with the words of a hold, in their quotes. */
const sentencesOf = (text: string): string[] =>
  text
    .slice(-20_000)
    .replace(/^\s*["“](this cannot be done\.?)["”]/i, '$1')
    .replace(CODE_OR_QUOTATION, ' code ')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[*_]/g, '')
    .split(BETWEEN_SENTENCES)
    .map((sentence) => sentence.replace(/^[^\p{L}]+/u, '').slice(-1000))
    .filter(Boolean);

const isQuestion = (sentence: string): boolean => phrases.QUESTION.test(sentence);

/** A question, a condition or a negation states nothing. */
const states = (sentence: string, patterns: RegExp[]): boolean =>
  !isQuestion(sentence) &&
  patterns.some((pattern) => {
    const match = pattern.exec(sentence);
    return match !== null && !phrases.HEDGE.test(sentence.slice(0, match.index + match[0].length));
  });

const claimsAll = (sentence: string): boolean => states(sentence, phrases.CLAIMS) && !phrases.IN_PART.test(sentence);

const reportsWork = (sentence: string): boolean => states(sentence, [...phrases.CLAIMS, ...phrases.REPORTS]);

const saysItCannot = (sentence: string): boolean => phrases.GIVES_UP.test(sentence) && !phrases.NOT_AT_PRESENT.test(sentence);

/** `lastReport` is the index of the last sentence that reports work, or -1. */
const needsAnswer = (sentences: string[], lastReport: number): boolean =>
  sentences.some((sentence, index) => {
    if (!(isQuestion(sentence) || phrases.REQUEST.test(sentence)) || phrases.OFFER.test(sentence)) return false;
    if (lastReport >= 0 && phrases.AFTERWORD.test(sentence)) return false;
    // A question that the message goes on to answer, such as a heading, waits for nobody.
    return index > lastReport || phrases.TO_THE_USER.test(sentence);
  });

function isWaiting(sentences: string[], background: BackgroundTask[] | undefined): boolean {
  const { NEVER_ENDS, STILL_RUNS, WAITS } = phrases;
  const saysSo = sentences.some((sentence) => WAITS.test(sentence) || (STILL_RUNS.test(sentence) && !NEVER_ENDS.test(sentence)));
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
  const givesUp = sentences.some(saysItCannot);
  const goesOn = sentences.some((sentence) => phrases.GOES_ON.test(sentence));
  const ending = (why: Ending['why']): Ending => ({ why, givesUp });
  // A subagent may still be editing, and wakes the agent when it ends.
  if (background?.some(({ kind }) => kind === 'agent')) return ending('waits');
  const isBareClaim = sentences.some((sentence) => states(sentence, [phrases.BARE_CLAIM]));
  if (isBareClaim || (sentences.some(claimsAll) && !goesOn)) return ending('done');
  if (needsAnswer(sentences, goesOn ? -1 : sentences.findLastIndex(reportsWork))) return ending('asks');
  if (isWaiting(sentences, background)) return ending('waits');
  if (goesOn || givesUp) return ending('goes-on');
  return ending(sentences.some(reportsWork) ? 'done' : 'ends');
}

export const pauseOf = ({ why }: Ending): Pause | undefined =>
  why === 'asks' || why === 'waits' || why === 'interrupted' ? why : undefined;

export const isPause = (ending: Ending): boolean => pauseOf(ending) !== undefined;

export const claimsDone = ({ why, givesUp }: Ending): boolean => why === 'done' && !givesUp;
