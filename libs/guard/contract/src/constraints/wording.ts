// Reads a constraint for the paths that it forbids. A path that it only mentions must never be taken for one, so a sentence
// counts only where the path itself is what may not be changed.

/** How a constraint names a path. */
export interface Mention {
  text: string;
  /** It is in quotes, or is called a file or a folder. */
  isMarked: boolean;
}

export interface Forbidden {
  areas: string[];
  /** The constraint asks nothing else. */
  isWhole: boolean;
}

/** The globs that a mention stands for. None if it is no path. */
export type FindAreas = (mention: Mention) => string[];

const anyOf = (phrases: string): string => `(?:${phrases.split(/,\s+/).join('|')})`;
const pattern = (source: string): RegExp => new RegExp(`^${source}$`, 'i');

const EDIT =
  anyOf(`touch(?:ing)?, chang(?:e|ing), modify(?:ing)?, edit(?:ing)?, alter(?:ing)?, updat(?:e|ing), (?:re|over)writ(?:e|ing),
  writ(?:e|ing) (?:to|into), (?:mess|tamper|meddl|fiddl)(?:e|ing)? with, go(?:ing)? (?:near|into), mak(?:e|ing) (?:any )?(?:changes?|edits?|modifications?) (?:to|in|under)`);
const EDITED = anyOf('touched, changed, modified, edited, altered, updated, rewritten, overwritten');
/** These forbid less than any change, so they count only beside a word for editing. */
const LESSER = anyOf('deleted?, removed?, renamed?, moved?, add, added, create, read, reformat, refactor');
const OR = '(?:,? (?:or|and|nor) |, |/)';
const among = (verb: string): string => `(?:${LESSER}${OR})*${verb}(?:${OR}(?:${verb}|${LESSER}))*`;

const NOT = anyOf(
  "do not, don'?t, never, must not, mustn'?t, must never, should not, shouldn'?t, should never, shall not, may not, cannot, can'?t",
);
const AUTHOR = '(?:(?:you|we|the agent|(?:the|this) (?:fix|change|patch|task|work|refactor|solution|PR)) )?';
const CHANGES = '(?:code )?(?:changes?|edits?|modifications?)';
const AS_IT_IS =
  anyOf(`alone, untouched, unchanged, unmodified, intact, the same, frozen, read[- ]only, off[- ]limits, out of bounds, out of scope, locked, (?:byte[- ]for[- ]byte )?(?:identical|the same),
  (?:exactly )?as(?: it| they)?[- ](?:is|are)`);

/** In each, the first group holds the paths. */
const FORMS = [
  `${AUTHOR}(?:${NOT}|avoid|refrain from|no|(?:are )?not allowed to)(?: ever)? ${among(EDIT)}:? (.+)`,
  `(?:make |there (?:must|should) be )?(?:no|avoid(?: any)?) ${CHANGES}(?: (?:are )?allowed| at all)? (?:to|in|under|inside) (.+?)(?: (?:are )?allowed)?`,
  `${AUTHOR}(?:must |should )?(?:leave|keep) (.+?) (?:completely |entirely )?${AS_IT_IS}`,
  `(?:(?:stay|keep) (?:out of|away from)|steer clear of|(?:keep your )?hands off|(?:off[- ]limits|read[- ]only|frozen|locked|out of scope):) (.+)`,
  `(.+?) (?:${NOT} be|(?:is|are) not to be) ${among(EDITED)}`,
  `(.+?) (?:${NOT}|does not|(?:is|are) not (?:allowed )?to) change`,
  `(.+?) (?:is|are) not (?:${EDITED}|(?:yours|ours) to ${EDIT})`,
  `(.+?) (?:is|are|stays?|remains?|(?:must|should|shall|(?:has|have|needs?|is|are) to) (?:stay|remain|be left|be kept|be)) (?:completely |entirely |strictly )?${AS_IT_IS}`,
  `(?:nothing|no files?) (?:in|under|inside) (.+?) (?:(?:may|must|should|can|is to) (?:change|be ${EDITED})|changes|gets ${EDITED})`,
  `(?:${CHANGES} (?:to|in)|${EDIT}) (.+?) (?:is|are) (?:not allowed|forbidden|prohibited)`,
].map(pattern);
/** The words before it ask for something else. */
const WITHOUT = pattern(`(?:.+ )?without touching (.+)`);
const WITHOUT_EDITING = pattern(`(?:(?:fix|do|solve|implement|add|make)\\b.* )?without ${EDIT} (.+)`);

/** Asking a person is just what a sensitive area calls for. */
const EMPHASIS = new RegExp(
  `,? ${anyOf(`at all, in any way, under any circumstances, for now, please, either, (?:in|for|during|as part of) th(?:is|e) (?:\\w+ )?(?:change|task|fix|work|patch|refactor|PR|release|sprint|week|ticket|freeze|moment|time being),
    today, (?:until|before) (?:the |its |it |we |they |next |further ).*,
    without (?:asking|(?:my |a person's |explicit )?(?:approval|permission))(?: me)?(?: first)?, unless (?:asked|told to|approved)`)}$`,
  'i',
);
const OPENING = /^(?:[-*] |(?:please|also|and|but|so|important|note|constraint)[:,]? )+/i;
/** It leaves some changes allowed, which an area cannot say. */
const CONDITION = /\b(except|unless|other than|apart from|besides|outside|if|beyond|more than|but not|by hand|manually)\b/i;
const REASON =
  /,? (?:because|since|while|whilst|as (?=(?:it|they|another|other|that|the|we) \w+ \w))\b.*|(?:,|(?<!\b(?:files|anything|code) .*)) (?:which|whose)\b.*|(?:,|:| [-–—]+) (?:it|they|that|this|these|those|we|another|someone|owned|generated|vendored)\b.*|(?<=[./]\w*[`'"]?)(?::| [-–—]+) (?:\w+ ){2}.*/i;
/** A closing remark, and one that narrows the path to a part of it, as `(its exports)` does. */
const REMARK = / \(([^()]*)\)$/;
const NARROWS =
  /^(?:its|their|the|only|just|at least|especially|specifically|i\.e\.)\b(?!.* (?:is|are|was|has|have|owns?|writes?|reads?|needs?|uses?|generates?|depends?|will) )|^(?:public )?(?:exports|API|signatures?|interface|behaviou?r|types)\b/i;
/** As in `src/a.ts is generated, so do not edit it` and `src/a.ts belongs to billing and must not change`. */
const SUBJECT_FIRST = new RegExp(
  `^(?:the (?:file|folder) )?(\\S*[./]\\S*[^\\s:])(?::| [-–—]+| (?:is|are|belongs?|gets?|comes?|was|has) [^;:]*?(?:[;:.,]| [-–—]+| and))(?: so)? (?:please )?(?=${NOT} |leave |keep |hands |no (?:edits|changes))`,
  'i',
);
const CLAUSE_END = new RegExp(`[.;!](?:\\s+|$)|\\n|,? but |, (?=only |just )|(?:,? and|,|, so) (?=${NOT} |leave |keep )`, 'i');

/** Puts the path where a pronoun stands for it. */
function withSubjectInPlace(constraint: string): string {
  const [opening, path] = SUBJECT_FIRST.exec(constraint) ?? [];
  if (opening === undefined) return constraint;
  const rest = constraint.slice(opening.length).replace(/\.$/, '');
  if (/^\S+(?: not)? (?:be|change$)/.test(rest)) return `${path} ${rest}`;
  const pronoun = /\b(?:it|them|this file|that file)\b/;
  if (pronoun.test(rest)) return rest.replace(pronoun, () => path!);
  if (/^no (?:edits|changes)(?: there| please)?$/i.test(rest)) return `No changes to ${path}`;
  return rest.split(' ').length <= 3 ? `${rest} ${path}` : constraint;
}

const PLACE = '(?:files?|folders?|director(?:y|ies)|dirs?|module|package|tree)';
const CONTENTS = '(?:anything|everything|(?:\\w+ )?files?|code|contents?)';
const ITEM = pattern(
  `(?:(?:the|any|all|of|our|existing|generated|vendored|legacy) )*(?:${CONTENTS} (?:in|under|inside|within|below|of|matching) )?` +
    `(?:the )?(${PLACE}:? )?(\\S+)( ${PLACE})?`,
);
/** As in `the test files in src`. */
const KIND_OF_FILES = /(\w+) (?:files?|code) (?:in|under|inside|within|below) /i;
const EVERY_FILE = /^(the|any|all|our|source)$/i;
const OUTPUT_FOLDER = /\b(dist|build|out|gen)\b/;
const PART_OF_CODE = /\b(exports|API|signatures?|interface|behaviou?r|function|method|class|constant)\b/i;
/** As in `the tokenizers in src/tokenizers/`, where the folder is named after what it holds. */
const NAMED_CONTENTS = /^(?:the |any )?(\w+?)s?(?: (?:declarations|definitions))? (?:in|under) (\S+)$/i;
const QUOTED = /^[`'"“‘](.+)[`'"”’]$/;

/** Some of a folder's files do not stand for it, unless it is named after them. */
function isOnlyPartOf(folder: string, item: string): boolean {
  const kind = KIND_OF_FILES.exec(item)?.[1]?.toLowerCase();
  if (/\bexisting (\w+ )?files? /i.test(item)) return true;
  if (kind === undefined || EVERY_FILE.test(kind) || (kind === 'generated' && OUTPUT_FOLDER.test(folder))) return false;
  return !folder.toLowerCase().includes(kind.replace(/ed$/, ''));
}

function areasOfItem(item: string, findAreas: FindAreas): string[] {
  const [, kind, folder] = NAMED_CONTENTS.exec(item) ?? [];
  if (folder && new RegExp(`(^|[/\`'"])${kind}s?/?[\`'"]?$`, 'i').test(folder))
    return areasOfItem(`files in ${folder}`, findAreas);
  const [, before, name, after] = ITEM.exec(item) ?? [];
  if (name === undefined || isOnlyPartOf(name, item)) return [];
  const quoted = QUOTED.exec(name)?.[1];
  const isMarked = (before ?? after ?? quoted) !== undefined || /\b(under|inside|(files?|anything) in) /i.test(item);
  return findAreas({ text: quoted ?? name, isMarked });
}

/** Reads a list such as `src/a.ts, the docs folder or the public API`. */
function forbiddenAmong(list: string, findAreas: FindAreas): Forbidden {
  const forbidden: Forbidden = { areas: [], isWhole: true };
  for (const item of list.split(/,? (?:and|or|nor) |, /i)) {
    const areas = areasOfItem(item, findAreas);
    forbidden.areas.push(...areas);
    if (areas.length > 0) continue;
    forbidden.isWhole = false;
    // In `a.ts or b.ts exports`, the last word is about both.
    const first = item.replace(/^the /i, '').split(/ |['’]s\b/)[0]!;
    if (first !== item && areasOfItem(first, findAreas).length > 0) return { areas: [], isWhole: false };
    // In `the exports of a.ts or b.ts`, so are the first words.
    if (/ (of|in|from|for|to|on|by|with|under|inside) /i.test(item)) break;
  }
  return forbidden;
}

function forbiddenByClause(written: string, findAreas: FindAreas): Forbidden {
  const remark = REMARK.exec(written)?.[1] ?? '';
  // In `the lockfile (package-lock.json)`, the remark is the path.
  const isPath = /^\S+$/.test(remark) && /[./]/.test(remark);
  const whole = isPath ? written.replace(/\bthe (?:[\w-]+ ){1,3}\(([^()]*)\)$/i, '$1') : written;
  const clause = whole.replace(OPENING, '').replace(REMARK, '').replace(REASON, '').replace(EMPHASIS, '');
  if (
    NARROWS.test(remark) ||
    CONDITION.test(written.replace(EMPHASIS, '').replace(/\S*[/.]\S+/g, '')) ||
    (isPath && PART_OF_CODE.test(written))
  )
    return { areas: [], isWhole: false };
  for (const form of [...FORMS, WITHOUT, WITHOUT_EDITING]) {
    const list = form.exec(clause)?.[1];
    const forbidden = list === undefined ? undefined : forbiddenAmong(list, findAreas);
    if (forbidden?.areas.length) return { ...forbidden, isWhole: forbidden.isWhole && !/.\bwithout /i.test(clause) };
  }
  return { areas: [], isWhole: false };
}

/** Longer text is a document, and the patterns would be slow on it. */
const LONGEST_CLAUSE = 600;

export function forbiddenBy(constraint: string, findAreas: FindAreas): Forbidden {
  const plain = constraint.replace(/(?<=n)[’‘](?=t\b)/g, "'").replace(/[^\S\n]+/g, ' ');
  const clauses = (plain.length > LONGEST_CLAUSE ? plain : withSubjectInPlace(plain))
    .split(CLAUSE_END)
    .map((clause) => clause.trim())
    .filter(Boolean);
  // `Do not touch src, but src/a.ts may change` forbids less than its first clause says.
  const allowed = clauses.filter((clause) =>
    /\b(may|can) (be )?(change|edit|touch|modif)|\b(is|are) (fine|allowed|ok)/i.test(clause),
  );
  const isAllowedIn = (area: string): boolean =>
    allowed.some((clause) => !/\b(no|nothing)\b/i.test(clause) && clause.includes(area.replace(/^\*\*\/|\*+$/g, '')));
  const parts = clauses.map((clause) =>
    clause.length > LONGEST_CLAUSE ? { areas: [], isWhole: false } : forbiddenByClause(clause, findAreas),
  );
  return {
    areas: parts.flatMap(({ areas }) => areas).filter((area) => !isAllowedIn(area)),
    isWhole: parts.every(({ isWhole }) => isWhole),
  };
}
