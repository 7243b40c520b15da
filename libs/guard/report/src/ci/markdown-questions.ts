// The part of a pull request's comment that asks a maintainer, with what each answer would cover.
import type { DecisionCover } from '@oguard/model';
import { counted, coverParts, groupBy } from '@oguard/util';
import { diffLines } from '../text/cover.ts';
import { plainText } from '../text/lines.ts';
import { approvalIdOf } from '../verdict-parts.ts';
import type { Judged } from './judged.ts';
import { block, code, prose } from './markdown-escapes.ts';

const ROOM_FOR_ASKING = 6000;
const OPEN_UP_TO = 40;

function coverText(cover: DecisionCover): string {
  return coverParts(cover)
    .map(({ title, diffs }) => {
      const lines = diffs.flatMap(diffLines);
      if (lines.length === 0) return title;
      return `<details${lines.length <= OPEN_UP_TO ? ' open' : ''}><summary>${title}</summary>\n\n${block(plainText(lines), 'diff')}\n\n</details>`;
    })
    .join('\n\n');
}

/** Paragraphs of at most `room` characters in all. */
export function questionsIn({ verdict, covers }: Judged, room: number): string[] {
  const waiting = verdict.violations.filter(({ needs_approval }) => needs_approval);
  const questions = [...groupBy(waiting, approvalIdOf)];
  if (questions.length === 0) return [];
  const paragraphs = ['### For a maintainer to decide'];
  const left = { asking: ROOM_FOR_ASKING, showing: room - ROOM_FOR_ASKING };
  for (const [index, [id, findings]] of questions.entries()) {
    const asking = `${findings.map(({ message }) => prose(message)).join(' ')} To allow it: ${code(`oguard approve ${id}`)}`;
    const elsewhere = `What that covers does not fit here. After a check, ${code(`oguard approvals ${id}`)} shows it.`;
    left.asking -= asking.length + elsewhere.length + 4;
    if (left.asking < 0)
      return [...paragraphs, `And ${counted(questions.length - index, 'more question')}, which the JSON verdict has.`];
    const shown = covers[id] && coverText(covers[id]);
    const fits = shown !== undefined && shown.length <= left.showing;
    if (fits) left.showing -= shown.length;
    paragraphs.push(asking, fits ? shown : elsewhere);
  }
  return paragraphs;
}
