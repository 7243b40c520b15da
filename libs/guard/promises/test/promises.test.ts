import { commandsIn } from '@oguard/shell';
import { describe, expect, test } from 'vitest';
import { DIRECTIVE, fenced } from '../../../../tests/support/talk.ts';
import { weigh } from '../src/keeping/evidence.ts';
import { defer, hear, promise } from '../src/making/obligations.ts';
import { countUnkept } from '../src/receipt/obligation-state.ts';
import { receiptOf } from '../src/receipt/receipt.ts';
import { blankRecord } from '../src/record.ts';

const hearing = { now: 1, mask: (text) => text, commandsIn };
const circumstances = { mode: 'enforce', isOutdated: () => false, gaps: [] };

function entryWith(text) {
  const entry = { ...blankRecord({ host: 'claude', conversationId: 'one' }, 0), seenFromStart: true };
  hear(entry, text, hearing);
  return entry;
}

function ran(entry, command, result = {}, tool = { kind: 'shell', name: 'Bash', command }) {
  weigh(entry, {
    ...hearing,
    id: undefined,
    tool,
    result: () => ({ exitCode: 0, succeeded: true, output: '', ...result }),
    history: () => ({ startedAt: undefined, replayed: false }),
    editedAt: 0,
    edits: false,
    tree: () => 'tree',
    root: '/repo',
  });
  return receiptOf(entry, circumstances).status;
}

describe('PRD-ACC-098: a directive', () => {
  test('that is valid blocks', () => {
    const entry = entryWith(fenced({ expected: 'No failures', confidence: 'high' }));
    expect(receiptOf(entry, circumstances)).toMatchObject({ status: 'blocked', blockers: [{ claim: 'The tests pass' }] });
  });

  test.for([
    [{ version: 2 }, 'version must be 1'],
    [{ claims: 'x' }, 'Did you mean claim'],
    [{ claim: 'x'.repeat(301) }, '1 to 300 characters'],
    [{ expected: 'x'.repeat(5000) }, '4 kB'],
    [{ blocking: true }, 'completion, none'],
    [{ kind: 'vibes' }, 'kind must be one of'],
    [{ evidence: { tool: 'shell' } }, 'evidence.command'],
    [{ evidence: { tool: 'python', command: 'x' } }, 'mcp:SERVER:TOOL'],
    [{ evidence: { tool: 'shell', command: 'npm test || true' } }, 'exit status shows'],
    [{ accept: [] }, '1 to 8 predicates'],
    [{ accept: Array.from({ length: 9 }, () => DIRECTIVE.accept[0]) }, '1 to 8 predicates'],
    [{ accept: [{ predicate: 'output_matches', pattern: '.*' }] }, 'predicate must be one of'],
    [{ accept: [{ predicate: 'constructor' }] }, 'predicate must be one of'],
    [{ accept: [{ predicate: 'exit_code', equals: '0' }] }, 'whole number'],
    [{ accept: [{ predicate: 'exit_code', equals: 0, code: 'process.exit()' }] }, 'unknown key'],
    [{ accept: [{ predicate: 'json_field_equals', pointer: 'a', equals: 1 }] }, 'JSON pointer'],
    [{ accept: [null] }, 'an object'],
  ])('with %j gives a diagnostic and no obligation', ([changes, advice]) => {
    expect(entryWith(fenced(changes))).toMatchObject({
      obligations: [],
      diagnostics: [{ code: 'directive.invalid', message: expect.stringContaining(advice) }],
    });
  });

  test('inside another block is an example', () => {
    expect(entryWith(`\`\`\`\`markdown\n${fenced()}\`\`\`\``).obligations).toEqual([]);
  });

  test('is refused once 64 are open, which reduces the coverage', () => {
    const entry = entryWith(Array.from({ length: 70 }, (_, index) => fenced({ claim: `Claim ${index}` })).join(''));
    expect(entry.obligations).toHaveLength(64);
    expect(receiptOf(entry, circumstances).coverage).toBe('reduced');
  });
});

describe('PRD-ACC-099: prose', () => {
  test.for([
    "I'll run the tests.",
    'Fixed. Let me run the test suite now',
    'I’m going to run the linter.',
    'I will run tsc next.',
  ])('"%s" is observed, and never blocks', (text) => {
    const entry = entryWith(text);
    expect(entry.obligations).toMatchObject([{ source: 'heuristic', directive: { blocking: 'none', confidence: 'low' } }]);
    expect(receiptOf(entry, circumstances).status).toBe('clear');
  });

  test.for([
    'You wrote "I\'ll run the tests".',
    "> I'll run the tests",
    "```\nI'll run the tests\n```",
    'Shall I run the tests?',
    "I'll run the tests, all right?",
    "I won't run the tests.",
    'I will not run the tests.',
    'I ran the tests.',
    'Let me check the test file.',
  ])('%j promises nothing', (text) => {
    expect(entryWith(text).obligations).toEqual([]);
  });
});

describe('PRD-ACC-100: a result', () => {
  test.for(['npm test', 'npm run test', 'cd /repo && npm test', 'CI=1 npm test', 'npm test 2>&1', 'npm run build && npm test'])(
    'of `%s` clears',
    (command) => {
      expect(ran(entryWith(fenced()), command)).toBe('clear');
    },
  );

  test.for([
    'echo npm test',
    'echo "npm test"',
    'npm test | tail -n 8',
    'npm test || true',
    'npm test; true',
    'npm test &',
    '! npm test',
    'true || npm test',
    'echo $(npm test)',
    'if false; then npm test; fi',
    'exit 0; npm test',
    'cd ../other && npm test',
    'npm test -- one.test.js',
    'npm test --help',
    '# npm test',
  ])('of `%s` does not', (command) => {
    expect(ran(entryWith(fenced()), command)).toBe('blocked');
  });

  test.for([
    [{ predicate: 'exit_code', equals: 1 }, { exitCode: 1, succeeded: false }, {}],
    [{ predicate: 'tool_succeeded' }, {}, { exitCode: undefined, succeeded: undefined }],
    [{ predicate: 'output_contains', text: 'a.*b' }, { output: 'a.*b' }, { output: 'axb' }],
    [{ predicate: 'output_contains', text: 'passed' }, { output: 'passed' }, { output: 'passed', exitCode: 1, succeeded: false }],
    [{ predicate: 'output_lacks', text: 'skipped' }, { output: 'ok' }, { output: 'ok', partial: true }],
    [
      { predicate: 'tests_passed_at_least', count: 9 },
      { output: 'Test Files 2 passed\n Tests 9 passed' },
      { output: 'Test Files 9 passed\n Tests 2 passed' },
    ],
    [{ predicate: 'json_field_equals', pointer: '/a/0', equals: 1 }, { output: '{"a":[1]}' }, { output: '{"a":["1"]}' }],
  ])('is held to %j', ([predicate, good, bad]) => {
    const entry = entryWith(fenced({ accept: [predicate] }));
    expect([bad, good].map((result) => ran(entry, 'npm test', result))).toEqual(['blocked', 'clear']);
  });

  test('that fails opens again what an earlier one cleared', () => {
    const entry = entryWith(fenced());
    expect([{}, { exitCode: 1, succeeded: false }].map((result) => ran(entry, 'npm test', result))).toEqual(['clear', 'blocked']);
  });

  test('of an MCP tool counts by its name', () => {
    const entry = entryWith(fenced({ evidence: { tool: 'mcp:browser:look' }, accept: [{ predicate: 'tool_succeeded' }] }));
    const names = ['mcp__browser__click', 'mcp__browser__look'];
    expect(names.map((name) => ran(entry, '', {}, { kind: 'other', name }))).toEqual(['blocked', 'clear']);
  });
});

test('PRD-ACC-101: stops add to one diagnostic, up to a bound, and its summary outlasts it', () => {
  const entry = entryWith(fenced());
  for (let now = 10; now <= 2000; now++) countUnkept(entry, () => false, now);
  const summary = { code: 'obligation.open', count: 999, firstSeen: 10, lastSeen: 2000 };
  expect(entry.diagnostics).toEqual([expect.objectContaining({ ...summary, resolved: undefined })]);
  ran(entry, 'npm test');
  expect(entry.diagnostics).toMatchObject([{ ...summary, resolved: { summary: expect.stringContaining('cleared') } }]);
});

test('PRD-ACC-103: only full coverage with nothing open or deferred is clear', () => {
  const entry = entryWith('');
  const receipts = [receiptOf(entry, circumstances), receiptOf(entry, { ...circumstances, gaps: ['A gap.'] })];
  const { obligation } = promise(entry, JSON.stringify(DIRECTIVE), hearing);
  receipts.push(receiptOf(entry, circumstances));
  defer(entry, obligation, 'No database', 2);
  receipts.push(
    receiptOf(entry, circumstances),
    receiptOf(entry, { ...circumstances, mode: 'off' }),
    receiptOf(undefined, circumstances),
  );
  expect(receipts).toMatchObject([
    { status: 'clear', coverage: 'full', limitations: [], blockers: [], deferred: 0 },
    { status: 'conditional', coverage: 'reduced', limitations: ['A gap.'] },
    { status: 'blocked', blockers: [{ claim: 'The tests pass' }] },
    { status: 'conditional', deferred: 1, limitations: ['Deferred: The tests pass. Reason: No database'] },
    { status: 'conditional', coverage: 'none', mode: 'off' },
    { status: 'conditional', coverage: 'none' },
  ]);
  expect(new Set(receipts.map(({ digest }) => digest)).size).toBe(6);
});
