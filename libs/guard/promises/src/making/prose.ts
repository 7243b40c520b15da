// Finds promises in what an agent shows to the user.
import type { Directive } from '../record.ts';

const TAG = 'oguard-evidence';
const PLEDGE =
  /\b(i(?:'ll| will| am going to|'m going to| shall)|let me)(?: (?:now|then|also|first|next|quickly|just))* (?:re-?run|run|verify|check|build|lint|test|type-?check)\b/;
const DOUBT = /\b(not|never|no|if|unless|maybe|might|perhaps|whether|said|say|says|wrote|without|instead)\b|n't\b/;
const SUBJECTS: [Directive['kind'], RegExp][] = [
  ['typecheck', /\b(type[- ]?check\w*|tsc)\b/],
  ['lint', /\b(lint\w*|eslint)\b/],
  ['test', /\b(tests?|specs?|suite|vitest|jest|pytest)\b/],
  ['build', /\b(the|a|npm run) build\b|\bbuild (it|the project)\b/],
  ['browser', /\bbrowser\b/],
];

export const mayHoldPromise = (text: string): boolean =>
  text.includes(TAG) || PLEDGE.test(text.toLowerCase().replaceAll('’', "'"));

/** The tagged blocks, and the text outside all blocks. One inside another block or a quotation is an example. */
export function splitBlocks(text: string): { blocks: string[]; prose: string } {
  const [blocks, prose]: [string[], string[]] = [[], []];
  let open: { fence: string; tagged: boolean; lines: string[] } | undefined;
  for (const line of [...text.split(/\r?\n/), undefined]) {
    const [, fence, tag] = /^(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/.exec(line?.trim() ?? '') ?? [];
    if (!open && fence) open = { fence, tagged: tag!.split(/\s+/).includes(TAG), lines: [] };
    else if (!open) prose.push(line ?? '');
    else if (line !== undefined && !(fence?.startsWith(open.fence) && tag === '')) open.lines.push(line);
    else {
      if (open.tagged) blocks.push(open.lines.join('\n'));
      open = undefined;
    }
  }
  return { blocks, prose: prose.join('\n') };
}

/** The kinds of check that plain sentences promise. Quotations, questions, conditions and negations promise none. */
export function kindsPromisedIn(prose: string): Directive['kind'][] {
  const sentences = prose
    .slice(0, 100_000)
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/"[^"\n]*"|“[^”\n]{0,2000}”|(?<!\w)'[^\n]{0,2000}?'(?!\w)|^[ \t]*>.*|`(i'll|i will|let me)[^`\n]*`/gm, '')
    .split(/(?<=[.!?])\s+|\n/)
    .filter((sentence) => !sentence.trim().endsWith('?') && !DOUBT.test(sentence));
  const pledges = sentences.flatMap((sentence) => {
    const match = PLEDGE.exec(sentence);
    // To check a test file is to read it.
    return match && !(match[0].endsWith(' check') && !/browser|pass/.test(sentence)) ? [sentence.slice(match.index)] : [];
  });
  return SUBJECTS.filter(([, subject]) => pledges.some((pledge) => subject.test(pledge))).map(([kind]) => kind);
}
