// What a criterion's words claim, and which code they name.
import { wordsOf } from '@oguard/util';

const KEPT =
  /\b(still|un(changed|affected|touched|altered|modified)|keeps?|kept|keeping|remains?|stays?|continues?|retain\w*|preserv\w+|intact|as (before|usual|today|they (did|do|were|are)|it (did|does|was|is))|like before|same|identical|existing|previous\w*|current|legacy|old|already|others?|otherwise|backwards?|compatib\w+|regress\w*|alone|defaults?|(not|never|doesnt|dont|no) (be |been )?(affect|chang|alter|touch|break|broken|modif|effect|impact)\w*)\b/;
const NEGATIVE =
  /\b(no|not|never|none|nothing|neither|without|unless|only|cannot|(does|do|is|are|wo|ca|should|must)nt|ignor\w+|skip\w*|leaves?|left|accept\w*|allow\w*|permit\w*|tolerat\w+|valid|pass(es)?|succeeds?|silent\w*|safe\w*|noop|idempotent)\b/;

const OF_PRESENCE =
  /\b(arrays?|strings?|numbers?|booleans?|objects?|functions?|promises?|instances?|types?|typed)$|\b(is|are|returns?|gives?|as|yields?) an? (array|list|string|number|boolean|object|function|promise|map|set)$|\b(exist\w*|defined|export\w*|expos\w+|available|present|non ?empty|positive|negative|random\w*|unique|ids?|timestamps?|at least|some|has an?|have an?|includes? an?|carr\w+ an?|crash\w*|throw\w*)\b/;

/** Whether a criterion may ask for no more than that something is there, or has a type. */
export const isAboutPresence = (statement: string): boolean => OF_PRESENCE.test(wordsOf(statement).join(' '));

/** `kept`: old behaviour stays. `absent`: something does not happen, such as an error. */
export type Claim = 'kept' | 'absent' | 'new';

export function claimOf(statement: string): Claim {
  const words = wordsOf(statement).join(' ');
  if (KEPT.test(words)) return 'kept';
  return NEGATIVE.test(words) ? 'absent' : 'new';
}

/** A name that is also a plain word counts only where it is written as code, or is the subject of the sentence. */
export function namesFunction(statement: string, name: string): boolean {
  const own = name.split('.').at(-1)!;
  const words = statement.split(/[^\w$]+/);
  if (/[a-z][A-Z]|_/.test(own)) return words.includes(own);
  return (
    words[0] === own || statement.includes(`\`${own}\``) || statement.split(/[^\w$(]+/).some((word) => word.startsWith(`${own}(`))
  );
}

const STEM = 3;

/** Whether a title has each word of a criterion, in some form. Short words do not count. */
export function saysNoMoreThan(statement: string, title: string): boolean {
  const stems = new Set(wordsOf(title).map((word) => word.slice(0, STEM)));
  return wordsOf(statement).every((word) => word.length <= STEM || stems.has(word.slice(0, STEM)));
}
