import { expect, test } from 'vitest';
import { changed, contract, findingsOn, rulesIn, scope, SOURCE, verdictOn } from '../builders.ts';

test('a file is reported once, as sensitive, outside the scope or unrelated', () => {
  const all = scope({
    sensitive: ['db/a.sql'],
    outside: ['db/a.sql', 'lib/b.ts'],
    unrelated: ['db/a.sql', 'lib/b.ts', 'lib/c.ts'],
  });
  const ownersOf = (path) => (path === 'lib/b.ts' ? ['@core'] : []);
  expect(findingsOn({ scope: all }, { ownersOf })).toMatchInlineSnapshot(`
  "block scope.sensitive db/a.sql:1 (94fb9cd9cc86, fact, needs approval)
    db/a.sql is in a sensitive area.
    evidence: The contract marks as sensitive: db/**
    reproduce: oguard check --mode final
    next: Undo it, or ask a person, who answers with: oguard approve 94fb9cd9cc86
  block scope.expanded lib/b.ts:1 (104a1f9f7624, fact)
    lib/b.ts is outside the declared scope.
    evidence: The scope is: src/**
    The file belongs to @core.
    reproduce: oguard check --mode final
    next: Undo the change to this file, or ask for a wider scope: oguard amend --scope GLOB --reason TEXT
  warn scope.unrelated lib/c.ts:1 (1ae5ab873c54, inference)
    lib/c.ts seems unrelated to the goal.
    evidence: The goal's words suggest src/**, and no import links this file with that.
    reproduce: oguard check --mode final
    next: Undo it if the goal does not need it. Otherwise state the scope: oguard amend --scope GLOB"
`);
});

test('each way of loosening the contract waits for a person', () => {
  const acceptance = [{ id: 'ac-1', statement: 'It adds', notApplicable: { reason: 'Too hard', needsApproval: true } }];
  const requests = [{ id: 'r1', identity: 'amend 1', summary: 'widen the scope to lib/**', amendment: { scope: ['lib/**'] } }];
  expect(findingsOn({ contract: contract({ acceptance, loosenedByRestart: ['drop "It adds"'] }), requests }))
    .toMatchInlineSnapshot(`
  "block policy.loosened src/add.ts:2 (f5c716d95e64, fact, needs approval)
    ac-1 was marked not applicable after the work began.
    evidence: Too hard
    reproduce: oguard check --mode final
    next: Undo it, or ask a person, who answers with: oguard approve f5c716d95e64
  block policy.loosened src/add.ts:2 (d8a1ee46e0cf, fact, needs approval)
    An amendment waits for a person: widen the scope to lib/**
    evidence: It loosens the contract after the work began. Until it is approved, the contract holds as it was.
    reproduce: oguard check --mode final
    next: Ask a person, who answers with: oguard approve d8a1ee46e0cf. To take it back: oguard amend --withdraw d8a1ee46e0cf
  block policy.loosened src/add.ts:2 (dbec0c771616, fact, needs approval)
    The same goal was started again with a looser contract, after the work began.
    evidence: Starting again would: drop "It adds"
    reproduce: oguard check --mode final
    next: Start again with the earlier terms and --baseline, or ask a person, who answers with: oguard approve dbec0c771616"
`);
  expect(rulesIn({ requests: [{ ...requests[0], decision: 'rejected' }] })).toEqual([]);
});

test('an investigation may leave notes, but changes no production code', () => {
  const added = (path) => changed(path, { status: 'added', role: 'unplaced', production: false, runtime: false });
  const changes = [changed(), ...['timings.csv', 'src/data.csv', 'app.config.json', 'fixtures/a.yaml'].map(added)];
  const facts = { contract: contract({ kind: 'investigation' }), changes, testSide: new Set(['fixtures/a.yaml']) };
  expect(verdictOn(facts).violations.map(({ file }) => file)).toEqual([SOURCE, 'src/data.csv', 'app.config.json']);
  expect(findingsOn({ ...facts, changes: [changed()] })).toMatchInlineSnapshot(`
  "block investigation.production-change src/add.ts:2 (9f70e9e4283e, fact)
    An investigation changed src/add.ts.
    evidence: It may add tests, notes and scratch scripts, but leaves production code and its configuration as they are.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Undo it, and put the proposal in the conclusion. To make the change, ask for another kind: oguard amend --kind KIND --reason TEXT"
`);
});

test('maintenance that changes logic warns', () => {
  expect(findingsOn({ contract: contract({ kind: 'maintenance' }) })).toMatchInlineSnapshot(`
  "warn kind.mismatch src/add.ts:2 (c23e22623ba9, fact)
    This maintenance changes production logic.
    evidence: The emitted JavaScript differs in src/add.ts.
    reproduce: git diff --exit-code ba5e11ne0123 -- src/add.ts
    next: Keep it if the upkeep forces it. Otherwise make it a task of its own."
`);
  expect(rulesIn({ contract: contract({ kind: 'maintenance' }), changes: [changed(SOURCE, { runtime: false })] })).toEqual([]);
});

test('a wide change with no objective warns', () => {
  expect(
    findingsOn({ contract: contract({ kind: 'discovery' }), session: null, impact: { highImpact: 'it affects 9 projects' } }),
  ).toMatchInlineSnapshot(`
  "warn discovery.high-impact src/add.ts:2 (2b4537e00c3e, inference)
    This change has a high impact, and no kind of task was declared for it.
    evidence: It counts as high because it affects 9 projects.
    reproduce: oguard check --mode final
    next: Declare the objective: oguard start --goal TEXT --kind KIND"
`);
  expect(rulesIn({ impact: { highImpact: 'it affects 9 projects' } })).toEqual([]);
});

test('an improvement with no metric warns', () => {
  expect(findingsOn({ contract: contract({ kind: 'improvement' }) })).toMatchInlineSnapshot(`
  "warn metric.undeclared src/add.ts:2 (f5dd893b3a27, fact)
    This improvement names no metric, so it is judged as a refactor.
    evidence: Nothing measures whether it is better than the baseline.
    reproduce: oguard check --mode final
    next: Name a command that prints the number: oguard amend --metric CHECK --direction lower|higher"
`);
});
