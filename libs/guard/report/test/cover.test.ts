import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { markdown } from '../src/ci/markdown.ts';
import { coverLines } from '../src/text/cover.ts';
import { plainText } from '../src/text/lines.ts';
import { judged, verdict, violation } from './builders.ts';

function diffOf(lines, fields = {}) {
  const file = { path: 'src/a.js', status: 'modified', notes: [], hunks: [{ oldStart: 4, newStart: 4, lines }], ...fields };
  return { files: [file], unlisted: 0 };
}
const coverOf = (diff, fields = {}) => ({ reach: 'files', findings: [], diffs: [diff], ...fields });
const comment = (covers) =>
  markdown(judged(verdict(Object.keys(covers).map((id) => violation({ id, needs_approval: true }))), { covers }));

test('a terminal shows what changed since the approval, what is covered, and what came later', () => {
  const sinceApproval = { diff: { files: [], unlisted: 0, isGone: true } };
  const cover = coverOf(diffOf(['-limit = 50', '+limit = 50000\u202E']), {
    sinceApproval,
    later: diffOf(['-check()'], { notes: ['A note.'] }),
  });
  expect(plainText(coverLines(cover))).toBe(`
Changed since the approval
# That version of the code is no longer stored: the guard or git has pruned it.

The answer covers exactly this change to 1 file. A further edit there asks again.
--- a/src/a.js
+++ b/src/a.js
@@ -4,1 +4,1 @@
-limit = 50
+limit = 50000⟨U+202E⟩

Changed since this was asked, and not covered
--- a/src/a.js
+++ b/src/a.js
# A note.
@@ -4,1 +3,0 @@
-check()`);
});

test('in a comment, no line or path of a diff can leave its block', () => {
  const text = comment({ q: coverOf(diffOf([' ```', '+````', '+</details><img src=x>'], { path: 'a\n```\n<img src=y>' })) });
  const html = new MarkdownIt({ html: true }).render(text);
  expect([html.includes('<img'), html.includes('+&lt;/details&gt;&lt;img src=x&gt;')]).toEqual([false, true]);
});

test('a comment stays within what GitHub takes, and says where to see the diffs that do not fit', () => {
  const large = coverOf(
    diffOf(
      Array.from({ length: 200 }, () => `+${'x'.repeat(50)}`),
      { isCut: true, added: 900, removed: 0 },
    ),
  );
  const text = comment(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`q${index}`, large])));
  expect(text.length).toBeLessThan(45_000);
  for (const part of ['Cut for its size: it has 900 added', '`oguard approvals q5` shows it', 'more questions'])
    expect(text).toContain(part);
});
