// Whether the agent's last message says that the work is done.

const OPENER =
  /^(all |that's |ok(ay)?,? |great,? )?(done|finished|complete|completed|fixed|implemented|resolved|set|ready)\b(?! (up|with the (first|second|next)))/;
const DID =
  '(fixed|implemented|added|completed|finished|resolved|updated|refactored|renamed|removed|replaced|changed|made|applied|moved|created|corrected|migrated|rewrote|rewritten|wrote|written|built|extracted|simplified|switched|wired|patched)';
const CLAIMS = [
  OPENER,
  new RegExp(`^(i've|i have|we've|we have|i|we)( now| just| successfully| also)* ${DID}\\b`),
  new RegExp(`^(successfully )?${DID} \\S`),
  new RegExp(`\\b(is|are|'s|'m|am|has been|have been)( now| all| fully)* (done|complete|ready|in place|working|${DID})\\b`),
  /\b(should|will) (now (work|pass|be)|(work|pass) now|be fixed|fix (it|the|this))\b|\bnow works\b|\bworks now\b|\btask completed?\b/,
  /\b(tests|checks) (all |now |still )?(pass|are (passing|green))\b|\bsummary of (the |my )?changes\b|\w now (?!is|has|needs|fails)[a-z]+s\b/,
];
const HEDGE = /\b(not|never|no longer|almost|nearly|partly|partially|half|once|when|until|if|before|after|whether|yet)\b|n't\b/;
const GOES_ON =
  /^(next|now|then),? (i('ll| will| am going| need)|let me)\b|\b(still (need|have) to|remains? to be done|not (yet )?(done|finished|complete)|stuck|need your (help|input)|(could ?n[o']t|can[n']o?t|unable to) (get|make|fix|finish))\b/;

/** Whether a message says that the work is done. Questions, quotations, code, conditions and negations do not. */
export function claimsDone(text: string): boolean {
  const sentences = text
    .slice(-20_000)
    .replace(/```[^]*?(```|(?![^]))|`[^`\n]*`|"[^"\n]*"|^>.*/gm, ' code ')
    .toLowerCase()
    .replaceAll('’', "'")
    .split(/(?<=[.!?:;])\s+|\n/)
    .map((sentence) => sentence.replace(/^[^\p{L}]+|[*_]/gu, ''));
  const claims = (sentence: string): boolean =>
    !sentence.endsWith('?') &&
    CLAIMS.some((claim) => {
      const match = claim.exec(sentence);
      return match !== null && !HEDGE.test(sentence.slice(0, match.index + match[0].length));
    });
  // A closing offer of more is politeness, but a question of fact means that the work waits for the answer.
  const asks =
    /^(which|what|where|how|who|can you|could you)\b.*\?$/.test(sentences.findLast(Boolean) ?? '') &&
    !sentences.some((sentence) => OPENER.test(sentence));
  return !asks && sentences.some(claims) && !sentences.some((sentence) => GOES_ON.test(sentence));
}
