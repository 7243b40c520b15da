// What the guard says of an edit, and whether that agrees with the truth.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { idle, rulesOf } from '../guard.mjs';
import { node } from '../processes.mjs';
import { digest, recall, remember } from './cache.mjs';
import { apply, restore } from './checkout.mjs';

/** These rules block what no command of the project looks for. */
const POLICY_RULES = new Set([
  'api.breaking',
  'schema.breaking',
  'boundary.violated',
  'policy.loosened',
  'test.weakened',
  'secret.added',
]);

/** `build` changes with any file beside the CLI, and with the Node that runs it. */
export function guardAt(cli) {
  const hash = createHash('sha256').update(process.version);
  const files = readdirSync(dirname(cli), { withFileTypes: true }).filter((entry) => entry.isFile());
  for (const name of files.map((file) => file.name).toSorted()) hash.update(readFileSync(join(dirname(cli), name)));
  return { cli, build: hash.digest('hex') };
}

async function check(project, edit, { cli }) {
  // A user has run the project's commands before, so the guard meets outputs that are older than the edit.
  restore(project, 'built');
  apply(project, edit.steps);
  const { status, stdout, stderr, seconds } = await node(project.dir, [cli, 'check', '--mode', 'final'], { env: project.env });
  await idle(project.dir);
  if (![0, 2, 3].includes(status)) return { status: 'error', seconds, rules: [], message: (stdout + stderr).slice(0, 500) };
  const answer = JSON.parse(stdout);
  const blocking = answer.violations.filter(({ severity }) => severity !== 'warn');
  const rules = rulesOf(answer.status === 'block' ? { violations: blocking } : answer);
  return { status: answer.status, seconds, rules, message: answer.violations[0]?.message, answer };
}

/** An error is never reused. */
export async function verdictOf(project, edit, guard, { again }) {
  const key = digest(edit.key, guard.build);
  const known = again ? undefined : recall('verdicts', key);
  const verdict = known && known.status !== 'error' ? known : remember('verdicts', key, await check(project, edit, guard));
  return remember('latest', edit.key, verdict);
}

export function outcomeOf({ fails, verdict: { status, rules } }) {
  if (status === 'error') return 'error';
  if (status !== 'block') return fails ? 'missed' : 'passed';
  if (rules.length > 0 && rules.every((rule) => POLICY_RULES.has(rule))) return 'policy block';
  return fails ? 'blocked' : 'false block';
}

export const isWrong = (edit) => ['missed', 'false block', 'error'].includes(outcomeOf(edit));

/** By the latest verdict on this edit, whichever build gave it. */
export function wasWrong(edit) {
  const verdict = recall('latest', edit.key);
  return verdict !== undefined && isWrong({ ...edit, verdict });
}
