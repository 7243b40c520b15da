import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { HOSTILE, HOSTILE_FILE } from '../../../../tests/support/hostile-text.ts';
import { sarifRun } from '../../../../tests/support/sarif.ts';
import { annotations } from '../src/ci/github.ts';
import { markdown } from '../src/ci/markdown.ts';
import { sarif } from '../src/ci/sarif.ts';
import { judged, verdict, violation } from './builders.ts';

describe('a verdict full of hostile text', () => {
  const rules = ['test.failed', 'acceptance.violated', 'scope.sensitive'];
  const texts = { file: HOSTILE_FILE, message: HOSTILE, evidence: `Error: ${HOSTILE}`, reproduce: HOSTILE, next_action: HOSTILE };
  const violations = rules.map((rule_id, index) =>
    violation({ ...texts, id: `f${index}`, rule_id, needs_approval: rule_id === 'scope.sensitive' }),
  );
  const hostile = judged(
    verdict(violations, {
      impact: { ...verdict().impact, files: [HOSTILE_FILE] },
      acceptance: [{ id: 'ac-1', state: 'violated', evidence: HOSTILE }],
      unverified_constraints: [HOSTILE],
    }),
    {
      contract: { goal: HOSTILE, acceptance: [{ id: 'ac-1', statement: HOSTILE }] },
      frames: { f0: { start: 3, lines: ['/* <b>\u001B[2J```` */', HOSTILE] } },
    },
  );

  test('is valid SARIF, with a result for each finding', () => {
    const { results, tool } = sarifRun(sarif(hostile, '1.0.0'));
    const text = { text: expect.stringMatching(/^.{1,1024}$/) };
    expect(tool.driver.rules).toMatchObject(
      rules.map((id) => ({ id, shortDescription: text, fullDescription: text, help: text })),
    );
    expect(results.map(({ ruleId, level, partialFingerprints }) => [ruleId, level, partialFingerprints['oguard/v1']])).toEqual(
      violations.map(({ rule_id, id }) => [rule_id, 'error', id]),
    );
    expect(decodeURIComponent(results[0].locations[0].physicalLocation.artifactLocation.uri)).toBe(HOSTILE_FILE);
    expect(results[0].message.text).toContain('\\[link\\](');
  });

  test('is one annotation for each finding, and forges none', () => {
    const lines = annotations(hostile).split('\n');
    expect(lines.pop()).toBe('Objective Guard: blocked, with 3 blocks.');
    expect(lines.map((line) => /^::error file=[^,:]+,line=\d+,title=([\w.]+)::\P{Cc}+$/u.exec(line)?.[1])).toEqual(rules);
    expect(lines[0]).toContain('%0A::error::forged %250A');
  });

  test('is Markdown with no element but our own', () => {
    const html = new MarkdownIt({ html: true, linkify: true }).render(markdown(hostile));
    const tags = (name) => html.split(name).length - 1;
    expect(['<a ', '<img', '<script', '</script', '<h1', '<i>', '<b>'].filter(tags)).toEqual([]);
    expect([tags('<details>'), tags('</details>'), tags('<h2>'), tags('<h3>')]).toEqual([3, 3, 1, 5]);
    expect(html).toContain('&lt;/script&gt;&lt;img src=x');
    expect(html.replace(/<code.*?<\/code>/gs, '')).not.toMatch(/@someone|#12|https:/);
    expect(html).not.toMatch(/(?!\n)[\p{Cc}\u202E]/u);
  });
});

test('an error never reads as a pass', () => {
  const failure = { status: 'error', error: { code: 'no-verdict', message: 'Nothing was checked.', next_action: 'Check.' } };
  const { results, invocations } = sarifRun(sarif(failure, '1.0.0'));
  expect([results, invocations[0].executionSuccessful]).toEqual([undefined, false]);
  expect(annotations(failure)).toBe('::error title=oguard no-verdict::Nothing was checked.%0ANext: Check.');
  expect(markdown(failure)).toMatch(/^## Objective Guard: no verdict\n/);
});

test.for<[string, object]>([
  ['passed', verdict([])],
  ['passed, with 1 warning', verdict([violation({ severity: 'warn' })])],
  ['incomplete', verdict([], { complete: false })],
  ['blocked, with 1 block and 1 warning', verdict([violation(), violation({ severity: 'warn' })])],
  ['waiting for a maintainer, with 1 block', verdict([violation()], { next: 'ask_human' })],
])('the headline is "%s"', ([headline, one]) => {
  expect(markdown(judged(one)).split('\n')[0]).toBe(`## Objective Guard: ${headline}`);
});

test.for<[string, object, string]>([
  ['its request', { request_id: 'r1' }, 'r1'],
  ['the finding, if there is no request', {}, 'f1'],
])('a maintainer is told to approve %s', ([, fields, id]) => {
  const question = judged(verdict([violation({ needs_approval: true, ...fields })]));
  expect(markdown(question)).toContain(`To allow it: \`oguard approve ${id}\``);
  expect(annotations(question)).toContain(`Id for --approved: ${id}\n`);
});

test("SARIF describes a built-in rule by its meaning, and any other as the repository's own", () => {
  const { tool } = sarifRun(sarif(judged(verdict([violation(), violation({ rule_id: 'no-todo' })])), '1.0.0'));
  expect(tool.driver.rules.map(({ shortDescription }) => shortDescription.text)).toEqual([
    'A test fails that does not fail the same way on the baseline.',
    "The change goes against one of the repository's own rules.",
  ]);
});
