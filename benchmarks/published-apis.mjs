// Judges pairs of versions from npm, each as two commits of a scratch repository. Build first.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { commitAll, git, ROOT } from '../tools/scratch.mjs';

const PAIRS = [
  ['redux', '4.2.1', '5.0.0', 'breaking'],
  ['chalk', '4.1.2', '5.0.0', 'breaking'],
  ['nanoid', '4.0.2', '5.0.0', 'breaking'],
  ['immer', '9.0.21', '10.0.0', 'breaking'],
  ['@tanstack/query-core', '4.36.1', '5.0.0', 'breaking'],
  ['chalk', '5.3.0', '5.4.1', 'compatible'],
  ['ufo', '1.5.3', '1.5.4', 'compatible'],
  ['uuid', '11.0.5', '11.1.0', 'compatible'],
  ['mitt', '3.0.0', '3.0.1', 'compatible'],
];

const assets = join(ROOT, 'dist');
const scratch = mkdtempSync(join(tmpdir(), 'og-published-'));
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8' }).trim();

function commitVersion(dir, spec) {
  for (const name of readdirSync(dir)) if (name !== '.git') rmSync(join(dir, name), { recursive: true });
  run(dir, 'tar', 'xzf', join(scratch, run(scratch, 'npm', 'pack', '--silent', spec)), '--strip-components=1');
  commitAll(dir, spec);
  return git(dir, 'rev-parse', 'HEAD^{tree}');
}

function judge([name, from, to, label], index) {
  const dir = join(scratch, `pair ${index}`);
  mkdirSync(dir);
  git(dir, 'init', '--quiet');
  const trees = [from, to].map((version) => commitVersion(dir, `${name}@${version}`));
  const started = performance.now();
  run(dir, process.execPath, join(assets, 'api-diff.cjs'), dir, ...trees, `${dir}.json`, '.');
  const seconds = Number(((performance.now() - started) / 1000).toFixed(1));
  const { changes, unknowns } = JSON.parse(readFileSync(`${dir}.json`, 'utf8'))['.'];
  const [breaking, suspected] = ['breaking', 'suspected'].map((effect) => changes.filter((change) => change.effect === effect));
  if (process.argv.includes('--verbose'))
    for (const change of [...breaking, ...suspected, ...unknowns])
      console.log(change.effect ?? 'unknown', change.message ?? change.reason);

  // The first break's command must fail on the new version, and pass on the old.
  const passes = () =>
    spawnSync('sh', ['-c', breaking[0].reproduce.replace('{assets}', '"$0"'), assets], { cwd: dir }).status === 0;
  let right = breaking.length === 0 && unknowns.length === 0;
  if (label === 'breaking') {
    right = breaking.length > 0 && !passes();
    git(dir, 'checkout', '--quiet', 'HEAD~');
    right &&= passes();
  }
  return {
    pair: `${name} ${from} to ${to}`,
    label,
    breaking: breaking.length,
    suspected: suspected.length,
    unknown: unknowns.length,
    seconds,
    right,
  };
}

try {
  const rows = PAIRS.map(judge);
  console.table(rows);
  process.exitCode = rows.every(({ right }) => right) ? 0 : 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
