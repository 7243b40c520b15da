import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { markdown } from '../src/ci/markdown.ts';
import { block, code, prose } from '../src/ci/markdown-escapes.ts';

const PIECES = [
  '`',
  '```',
  '\\',
  '*',
  '_',
  '[a](b)',
  '![',
  '<b>',
  '&lt;',
  '\n',
  '\r',
  '    ',
  ' ',
  '# ',
  '@a',
  '~~',
  '|',
  'www.a.b',
  'x',
];
const parser = new MarkdownIt({ html: true, linkify: true });

test('no text makes an element of its own', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...PIECES) }), (text) => {
      const html = parser.render(`a ${prose(text)} b ${code(text)} c\n\n${block(text)}\n\nz`);
      expect(html.replace(/<code.*?<\/code>/gs, '').replace(/[^<>]*(<[^>]*>)\n?/g, '$1')).toBe('<p></p><pre></pre><p></p>');
    }),
    { numRuns: 1000, seed: 1 },
  );
});

test('a comment stays within what GitHub takes, and counts what it leaves out', () => {
  const long = '*'.repeat(300);
  const finding = {
    id: 'f',
    rule_id: 'r',
    severity: 'block',
    file: long,
    line: 1,
    message: long,
    evidence: long,
    reproduce: long,
    next_action: long,
    needs_approval: true,
  };
  const many = (value) => Array.from({ length: 500 }, () => value);
  const verdict = {
    ...Object.fromEntries(['unverified_constraints', 'pending', 'deferred_to_ci'].map((name) => [name, many(long)])),
    status: 'block',
    baseline: 'abc',
    impact: { files: many(long), modules: many(long), uncertainty: many(long) },
    violations: many(finding),
    approved: many({ ...finding, by: 'f' }),
    inherited: many(finding),
    not_checked: many({ id: 'e2e:app', reason: long }),
    acceptance: many({ id: 'ac', state: 'unknown', evidence: long }),
    proofs: [],
    drift: {},
  };
  const text = markdown({ verdict, contract: { goal: long.repeat(100), acceptance: [] }, frames: {}, covers: {} });
  expect(text.length).toBeLessThan(65_536);
  expect(text).toContain(`\n\nAnd ${500 - text.split('<details>').length + 1} more`);
});
