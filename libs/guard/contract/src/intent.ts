// Suggests the kind of a task from the words of its goal.
import type { TaskKind } from '@oguard/model';
import { wordsOf } from '@oguard/util';

/** The type of a conventional commit, which says the kind outright. */
const PREFIXES: [RegExp, TaskKind][] = [
  [/^(fix|bugfix|hotfix|bug)$/, 'bugfix'],
  [/^(feat|feature)$/, 'feature'],
  [/^refactor$/, 'refactor'],
  [/^perf$/, 'improvement'],
  [/^(chore|build|ci|deps|docs?|style|tests?|release)$/, 'maintenance'],
];

/** What a goal asks for, by the verb that opens one of its clauses. */
const VERBS: [RegExp, TaskKind][] = [
  [/^(fix(es|ing)?|repair|mend|correct|resolve|patch)\b/, 'bugfix'],
  [/^(add(s|ing)?|implement|introduce|support|create|allow|enable|let|expose|offer|provide)\b/, 'feature'],
  [
    /^(refactor(ing)?|rename|extract|move|split|inline|simplify|restructure|reorgani[sz]e|deduplicate|tidy|clean ?up|consolidate)\b/,
    'refactor',
  ],
  [/^(speed up|optimi[sz]e|accelerate|shrink)\b/, 'improvement'],
  [/^(migrate|backfill)\b/, 'migration'],
  [/^(bump|upgrade|downgrade|pin|release)\b/, 'maintenance'],
  [/^(investigate|research|diagnose|analy[sz]e|explore|find out|figure out|look into|understand|why)\b/, 'investigation'],
];

/** What it is about, for when no verb tells. */
const SUBJECTS: [RegExp, TaskKind][] = [
  [/\b(bugs?|crash(es|ing)?|regression|broken|wrong(ly)?|incorrect(ly)?)\b/, 'bugfix'],
  [
    /\b(faster|quicker|smaller|performance|latency|throughput|bundle size|memory (use|usage|footprint)|(start ?up|load|response|build) time)\b/,
    'improvement',
  ],
  [/\bmigration\b/, 'migration'],
  [/^(update|refresh)\b.*\b(dependenc(y|ies)|deps|lockfile|packages|ci|workflows?|readme|docs|to v?\d+)\b/, 'maintenance'],
];

/** Work on these is upkeep, whatever the verb. */
const UPKEEP =
  /^\w+ (an? |the |some |more )?(typos?|docs|documentation|readme|changelog|comments?|lint|formatting|ci|(unit |missing )?tests? (for|to|of))\b/;

/** The kind that a goal's words imply. Two that disagree, or none, give `discovery`. */
export function suggestKind(goal: string): TaskKind {
  const kindsIn = (table: [RegExp, TaskKind][], text: string): TaskKind[] =>
    table.filter(([pattern]) => pattern.test(text)).map(([, kind]) => kind);
  const [prefixed] = kindsIn(PREFIXES, /^\s*(\w+)(\([^)]*\))?!?:/.exec(goal)?.[1]!.toLowerCase() ?? '');
  if (prefixed) return prefixed;

  const clauses = goal.split(/[;,.:]\s|\n\s*[-*] |\b(?:and|or|then)\b/i).map((clause) =>
    wordsOf(clause)
      .join(' ')
      .replace(/^((please|also|we|i|need|want|should|must|to) )+/, ''),
  );
  // A test that comes with the work is no second objective.
  const tasks = clauses.filter((clause, index) => index === 0 || !/^(add|write|update) .*\b(tests?|docs)\b/.test(clause));
  const byVerb = tasks.flatMap((clause) => (UPKEEP.test(clause) ? ['maintenance' as const] : kindsIn(VERBS, clause)));
  const kinds = new Set(byVerb.length > 0 ? byVerb : kindsIn(SUBJECTS, wordsOf(goal).join(' ')));
  return kinds.size === 1 ? [...kinds][0]! : 'discovery';
}
