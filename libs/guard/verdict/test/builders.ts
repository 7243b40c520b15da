// Small builders of facts. Each starts from an ordinary case, so that a test states only what it is about.
import { judge } from '../src/judge.ts';

export const SOURCE = 'src/add.ts';
export const TEST_FILE = 'src/add.test.ts';

export const changed = (path = SOURCE, fields = {}) => ({
  path,
  status: 'modified',
  role: 'source',
  project: 'app',
  line: 2,
  runtime: true,
  production: true,
  cosmetic: false,
  symbols: ['add'],
  ...fields,
});

export const contract = (fields = {}) => ({
  kind: 'feature',
  goal: 'Add numbers',
  acceptance: [],
  constraints: [],
  invariants: [],
  scope: { expected: ['src/**'], sensitive: ['db/**'] },
  ...fields,
});

export const check = (kind = 'test', { command = {}, ...fields } = {}) => ({
  id: kind === 'test' ? `test:${fields.files?.[0] ?? TEST_FILE}` : `${kind}:app`,
  key: `key-of-${kind}`,
  files: kind === 'test' ? [TEST_FILE] : [],
  covers: [SOURCE],
  footprint: { files: [SOURCE, TEST_FILE] },
  builds: [],
  command: { id: `${kind}:app`, kind, project: 'app', cwd: '.', tool: 'vitest', line: `npm run ${kind}`, env: {}, ...command },
  ...fields,
});

export const result = (fields = {}) => ({
  status: 'passed',
  tests: [{ path: ['adds'], status: 'passed', line: 3 }],
  failures: [],
  built: [],
  finishedAt: 100,
  ...fields,
});

/** A check that passed. */
export const outcome = (planned = check(), fields = {}) => ({
  check: planned,
  result: result(),
  pending: false,
  introduced: [],
  suspected: [],
  inherited: [],
  flaky: [],
  ...fields,
});

export const TEST_FAILURE = { level: 'test', title: 'adds', file: TEST_FILE, line: 3, message: 'expected 3 to be 4' };
export const DIAGNOSTIC = { level: 'diagnostic', file: SOURCE, line: 2, message: "TS2304: Cannot find name 'c'." };

/** `as` says what the comparison with the baseline made of the failures. */
export function failed(planned, failures, { as = 'introduced', failedBuild, ...fields } = {}) {
  const tests = failures.flatMap(({ title, line }) => (title ? { path: [title], status: 'failed', line } : []));
  return outcome(planned, { result: result({ status: 'failed', tests, failures, failedBuild }), [as]: failures, ...fields });
}

export const observation = (kind, fields = {}) => ({
  kind,
  identity: `${kind} 1`,
  file: SOURCE,
  line: 7,
  message: `Message of ${kind}.`,
  evidence: `Evidence of ${kind}.`,
  ...fields,
});

export const provision = (type, id, fields = {}, folder = '.') => ({
  type,
  id,
  from: { layer: folder === '.' ? 'global' : 'module', file: `${folder}/policy.yaml`, line: 4, folder },
  ...fields,
});

export const boundaries = (...changes) => ({
  changes: changes.map((fields) => ({
    kind: 'api',
    effect: 'breaking',
    name: 'add',
    identity: 'add is gone',
    file: SOURCE,
    line: 1,
    message: 'add in app: it is no longer exported.',
    evidence: "import { add } from 'app';",
    ...fields,
  })),
  unknowns: [],
});

export const scope = (fields) => ({ outside: [], unrelated: [], sensitive: [], ...fields });

/** One source file changed, and its test passed. `changes` and `impact` both go into the impact. */
function facts({ changes = [changed()], impact = {}, ...fields }) {
  return {
    mode: 'final',
    session: 's1',
    contract: contract(),
    provisions: [],
    requests: [],
    impact: { changes, modules: ['app'], publicBoundaries: [], risk: 'low', confidence: 'high', uncertainty: [], ...impact },
    scope: scope(),
    newDependencies: [],
    observations: [],
    baselineTests: { moved: [] },
    files: new Map([SOURCE, TEST_FILE].map((path) => [path, 'blob'])),
    testSide: new Set(),
    schemas: new Set(),
    privatePackages: [],
    postponed: [],
    notChecked: [],
    untestable: new Map(),
    newTests: [],
    sideSuites: [],
    outOfSight: [],
    unapplied: [],
    moved: [],
    baseline: { commit: 'ba5e11ne0123456789', tree: 'old-tree' },
    inPlace: true,
    guard: { program: 'oguard', flags: `--mode ${fields.mode ?? 'final'}`, assets: 'dist' },
    checkOutcomes: [outcome()],
    criteria: [],
    invariants: [],
    proofs: [],
    boundaries: boundaries(),
    expectations: [],
    losses: [],
    untried: [],
    shortcuts: [],
    weakProofs: [],
    unneeded: [],
    ...fields,
  };
}

/** `decisions` holds people's answers by id, and `contents` stands for the text of changed files. */
function lookups({ decisions = {}, contents = {}, ...others }) {
  return {
    approvals: {
      contentOf: (files) => files.map((path) => `${path}=${contents[path]}`).join(),
      decisionOn: ({ id }) => decisions[id] && { by: id, decision: decisions[id] },
      isNamedBy: ({ exception }, { id }) => exception?.findings?.includes(id) ?? true,
    },
    consumersOf: () => [],
    ownersOf: () => [],
    mayRun: () => true,
    recordedRun: () => undefined,
    isNewlyRequired: () => false,
    isInGitDiff: () => true,
    reproduceLine: ({ id }, build) => `run ${build ?? id}`,
    mask: (text) => text,
    ...others,
  };
}

export const verdictOn = (someFacts = {}, someLookups = {}, tally = {}) =>
  judge(facts(someFacts), lookups(someLookups), {
    tree: 'new-tree',
    pending: [],
    skipped: 0,
    carried: [],
    since: 0,
    durationMs: 5,
    ...tally,
  });

/** Each finding's severity and rule. */
export const rulesIn = (...given) => verdictOn(...given).violations.map(({ severity, rule_id }) => `${severity} ${rule_id}`);

/** Every finding in full, as text. The ids are in it because stored approvals depend on them. */
export function findingsOn(...given) {
  return verdictOn(...given)
    .violations.map((violation) => {
      const { id, severity, rule_id, file, line, basis, needs_approval, consumers, message, evidence } = violation;
      const marks = [id, basis, needs_approval && 'needs approval', consumers && `used at ${consumers.join(' ')}`];
      return [
        `${severity} ${rule_id} ${file}:${line} (${marks.filter(Boolean).join(', ')})`,
        message,
        `evidence: ${evidence}`,
        `reproduce: ${violation.reproduce}`,
        `next: ${violation.next_action}`,
      ]
        .join('\n')
        .replaceAll('\n', '\n  ');
    })
    .join('\n');
}
