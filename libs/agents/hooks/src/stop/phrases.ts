// What agents say when they stop. Each pattern reads one sentence in lower case.
const anyOf = (...patterns: (RegExp | string)[]): RegExp =>
  new RegExp(patterns.map((each) => (typeof each === 'string' ? each : each.source)).join('|'));

const ACHIEVED = 'fixed|implemented|completed|finished|resolved|solved';
const EDITED =
  `added|updated|refactored|renamed|removed|replaced|changed|made|applied|moved|created|corrected|migrated|rewrote|rewritten
  wrote|written|built|extracted|simplified|switched|wired|patched|adjusted|tweaked|modified|edited|reworked|cleaned|tidied|deleted
  restored|reverted|converted|upgraded|bumped|improved|optimi[sz]ed|addressed|handled|committed`.replace(/\s+/g, '|');
const saysItDid = (verbs: string): RegExp[] => [
  new RegExp(`^(i've|i have|we've|we have|i|we)( now| just| successfully| also| went ahead and)* (${verbs})\\b`),
  new RegExp(`^(successfully )?(${verbs}) \\S`),
  new RegExp(`\\b(is|are|'s|'m|am|has been|have been)( now| all| fully| successfully)* (${verbs})\\b`),
];

/** The work as a whole is done. */
export const CLAIMS = [
  /^(all |that's |ok(ay)?,? |great,? )?(done|finished|complete|completed|fixed|implemented|resolved|set|ready)\b(?! (up|to|for your|with the (first|second|next)))/,
  ...saysItDid(ACHIEVED),
  /\b(is|are|'s|'m|am|has been|have been)( now| all| fully)* (done|complete|ready(?! to (start|begin|write|add|go on))|working(?! on))\b/,
  /\b(should|will) (now (work|pass|be)|(work|pass) now|be fixed|fix (it|the|this))\b|\bnow works\b|\bworks now\b/,
  /^(the )?(\w+ ){1,2}(done|completed?|finished|fixed|implemented)\W*$/,
  /(?<!\b(other|existing|old|remaining) )\b(tests|checks|suite) (all |now |still )?(pass(es|ed)?|(are |is )?(now |all )?(passing|green))\b/,
  /\beverything (works|passes|is (in place|green))\b|\bsummary of (the |my )?changes\b|\bthe (bug|error|crash) is gone\b/,
  /^(that's (it|all|everything)|all (good|green)|there you go)\W*$|\b(that|this) (should do|does|did) (it|the trick)\b/,
  /\b(good to go|you're all set|wrapped up)\b|^(this|that) (fixes|resolves|completes|solves)\b/,
];
export const BARE_CLAIM = /^(all )?(done|finished)\W*$/;
/** Something was changed, which may be only a step. */
export const REPORTS = [...saysItDid(EDITED), /\b(is|are|'s) (now )?in( place\b|\W*$)|\w now (?!is|has|needs|fails)[a-z]+s\b/];
/** Before a claim, it takes the claim back. */
export const HEDGE =
  /\b(not|never|no longer|almost|nearly|partly|partially|half|once|when|until|if|before|after|whether|yet)\b|n't\b/;
/** Anywhere in a claim, it limits the claim to a part. */
export const IN_PART = anyOf(
  /\b(but|except|apart from|so far|mostly)\b/,
  /\b(first (part|step|half)|(most|part|some) of|skeleton|scaffolding|groundwork)\b/,
);
export const GOES_ON = anyOf(
  /^(next|now|then),? (i('ll| will| am going| need)|let me)\b(?! know)/,
  /(?<!\byou(\W+(will|ll|may|might))? )\bstill (need|have) to\b/,
  /\b(remains? to be done|not (yet )?(done|finished|complete)|need your (help|input))\b/,
  /\bbefore i (can )?(go on|go further|continue|finish|proceed|choose|pick|decide)\b|\byou (asked|told|wanted) me to (ask|check)\b/,
  /\byou said to (ask|check)\b/,
);

const COULD_NOT = "could ?not|couldn't|unable to|failed to|(not|n't) (been |be )?(able|managed?) to";
const CANNOT = `can ?not|can't|${COULD_NOT}`;
/** "Users cannot make a second order" is about the product, so it has to be the agent that cannot. */
const AGENT_CANNOT = [
  `(^|\\b(i|we)('m|'ve|'re)?( (am|was|were|are|have|will|wo|did|still|just|really|simply|also))* ?)(${CANNOT})`,
  `\\b(but|and)( (was|were|did|have|still))* ?(${COULD_NOT})`,
  `\\btried\\b.*\\b(but|and) (still )?(${CANNOT})`,
  "\\b(there is|there's|i (see|have|found)) no (\\w+ )?way (for me )?to",
  `\\bi (${CANNOT}|do not|don't|did not|didn't) (see|find) (a|any) way to`,
].join('|');
const THE_WORK =
  'do|get(?! .* (to (run|start|install)|running|installed)\\b)|make|fix|mend|repair|finish|complete|prove|reproduce|resolve|solve|implement|satisfy|meet|achieve|continue|proceed|go on|keep|(write|add) an? (\\w+ )?test';
export const GIVES_UP = anyOf(
  `(${AGENT_CANNOT}) (\\w+ly )?(${THE_WORK})\\b`,
  `\\b(${CANNOT}) (\\w+ly )?be (done|fixed|mended|repaired|solved|met|proven|reproduced|implemented|achieved|made to)\\b`,
  `\\b(this|that|it|task|work|change|objective|goal|criterion|requirements?) (${CANNOT}) (\\w+ly )?be (made|completed|finished|tested|resolved|satisfied)\\b`,
  /(\bis|'s|\bseems) ((simply |just )?not (possible|feasible|doable|achievable)|impossible|infeasible)\b|\bisn't (possible|feasible|doable)\b/,
  /\bi('m| am) (stuck|blocked)\b|\b(i give|i gave|i (have to|must) give|giving) up\b/,
);
/** What cannot be done any more is a result, and what could not be done at first is over. */
export const NOT_AT_PRESENT = /(?<!right |for )\bnow\b|\b(any ?more|no longer|at first|initially|previously|so that)\b/;

export const QUESTION = /[?？؟]\W*$/;
export const REQUEST = anyOf(
  /\b(let me know|tell me) (which|what|whether|how|where|the|your|if you (want|prefer|'d like) .* or)\b/,
  /\bplease (confirm|choose|pick|decide|clarify|specify|advise|provide|tell me)\b|^(choose|pick) (one|a|an|between)\b/,
  /\b(need|wait(ing)? (for|on)|await(ing)?) (your|an?) (answer|decision|choice|confirmation|approval|go-ahead|reply)\b/,
  /\b(need|wait(ing)? (for|on)|await(ing)?) your (input|help|call)\b/,
  /\bi need (to know|you to|.* from you)\b|\bwaiting (for|on) you\b/,
);
/** A closing offer of more is politeness, and the work does not wait for its answer. */
export const OFFER = anyOf(
  /\b(anything|what|something) else\b|\b(next|(want|like) me to .* (also|too|as well))\b\W*$/,
  /\b(me to|i) (also|commit|push|open)\b|\bany (other |more )?questions\b/,
);
/** After a report, these only offer more or ask for an opinion. "Should it count guests too?" asks how the work is to be done. */
export const AFTERWORD = anyOf(
  /\b((want|like) me to|(shall|should|can|may) (i|we)) (go ahead and )?(add|write|update|run|document|clean|tidy|look|do|deploy|merge|ship|release|publish|create a (pr|pull)|explain|walk|show|move on)\b(?!.* or )/,
  /\b(want|like|need|shall (i|we)|should (i|we))\b.*\b(also|too|as well)\b\W*$/,
  /\b(looks?|sounds?) (good|right|ok|okay|fine)\b|\b(what (do )?you think|how it goes|thoughts|feedback|make sense)\b/,
  /^((is|does) (that|this|it) )?(ok|okay|alright|all right|good|help|work)( (for|with) you)?\W*$/,
  /\bwhat you (wanted|meant|had in mind|were (after|looking for))\b|\b(can|could) you (try|take a look|review)\b/,
);
export const TO_THE_USER = /\b(you|your|should|shall|please|me)\b/;

/** It is the agent that waits. "The test has to wait for the promise" is about the code. */
export const WAITS = anyOf(
  /(^|\b(i'm|i am|we're|we are|and am) )(now |still |just )*waiting (for|on|until)\b|, (now |still )?waiting (for|on)\b/,
  /\b(i'll|i will|we'll|we will|and will|let me|let's|i need to|i have to) (wait|report back|check back)\b/,
  /\b(i'll|i will|and will)\b.* (once|when|after|as soon as) .*\b(finish|complete|end|done|back|in)(e?s)?\b/,
  /^(once|when|as soon as) .*\b(finish|complete|end|done)(e?s)?\b.*\bi('ll| will)\b/,
);
/** It counts as a wait unless it is said of a server. */
export const STILL_RUNS = /\b(still running|running in the background)\b|\b(started|launched|kicked off) .*\bin the background\b/;
/** A command that is not expected to end, and so will not wake the agent. */
export const NEVER_ENDS =
  /\b(dev|serve|server|start|preview|storybook|watch(?!(all)?=false)|nodemon|tail -f|vite(?! build)|up)\b/i;
