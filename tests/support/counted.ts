import { Repo } from './repo.ts';
import { nodeTest, SINGLE } from './sources.ts';

const NOTES = "(await import('node:fs')).appendFileSync(process.env.OUT + '/runs', 'test\\n')";

/** A repository whose test and typecheck each note that they ran. */
export function countedRepo(extra = {}) {
  const repo = Repo.of({
    ...SINGLE,
    'src/add.test.js': nodeTest("import { add } from './add.js';", { adds: `${NOTES};\n  assert.equal(add(2, 3), 5)` }),
    '.oguard/policy.yaml': 'version: 1\nchecks:\n  typecheck: { command: echo typecheck >> "$OUT/runs" }\n',
    ...extra,
  });
  Object.assign(repo.env, { OUT: repo.outside, HOME: `${repo.outside}/home` });
  return repo;
}

/** The runs since the last call. */
export function takeRuns(repo) {
  const runs = repo.has('../runs') ? repo.read('../runs').trim().split('\n').toSorted() : [];
  repo.write({ '../runs': null });
  return runs;
}
