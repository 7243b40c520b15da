// Applies the policy's `forbid` rules to what a change adds.
import { findAst } from '@oguard/contract';
import { pathsOf } from '@oguard/impact';
import { parseFile } from '@oguard/javascript';
import type { ChangedFile, Observation, Obstacle, Provision } from '@oguard/model';
import { within } from '@oguard/os';
import { clip, isCode, matcher } from '@oguard/util';
import { linesOf, netOfMoves, numbered, oldPathOf, type Diff } from '../diff.ts';

const PATTERN_LIMIT_MS = 2000;
/** ast-grep cannot be interrupted, so it is kept from files this large. */
const LARGEST_SOURCE = 2_000_000;

interface Match {
  file: string;
  line: number;
  text: string;
  added: boolean;
}

type Rule = Provision<'forbid'>;

export function forbiddenAdditions(diff: Diff, rules: Rule[]): { observations: Observation[]; unapplied: Obstacle[] } {
  const unapplied: Obstacle[] = [];
  const observations = rules.flatMap((rule): Observation[] => {
    const { id, pattern, ast, from } = rule;
    const governs = matcher(rule.paths ?? [from.folder]);
    const changes = diff.work.filter((change) => pathsOf(change).some(governs));
    const giveUp = (why: string, nextAction: string): [] => {
      unapplied.push({ reason: `The rule ${id} ${why}`, nextAction, file: from.file, line: from.line });
      return [];
    };
    const huge =
      ast === undefined ? undefined : changes.find(({ path }) => isCode(path) && (diff.now(path)?.length ?? 0) > LARGEST_SOURCE);
    if (huge) return giveUp(`was not tried on ${huge.path}, which is over 2 MB`, "Leave that file out of the rule's paths.");
    const matches =
      pattern === undefined && ast === undefined
        ? { result: changes.map(({ path, line }) => ({ file: path, line, text: '', added: true })) }
        : within(PATTERN_LIMIT_MS + 20 * changes.length, () => newMatches(diff, rule, changes, governs));
    if (!matches)
      return giveUp(
        'ran too long on this change, and was stopped',
        'Rewrite its pattern without nested repetition, or narrow its paths.',
      );
    return numbered(matches.result, ({ file, text }) => `${file} ${text}`).map(({ identity, file, line, text }) => ({
      kind: 'forbidden',
      provision: rule,
      identity,
      file,
      line,
      message:
        rule.message ??
        (text === '' ? `The policy forbids changes to ${file}.` : `The policy forbids ${clip(pattern ?? ast!, 100)} here.`),
      evidence: `${text === '' ? '' : `${text}\n`}Forbidden by ${from.file}:${from.line}`,
    }));
  });
  return { observations, unapplied };
}

function newMatches(diff: Diff, { pattern, ast }: Rule, changes: ChangedFile[], governs: (path: string) => boolean): Match[] {
  const expression = new RegExp(pattern ?? '');
  const find = (file: string, path: string, text: string | undefined, added: Set<number>, only?: Set<number>): Match[] => {
    if (text === undefined || !governs(path)) return [];
    const found =
      ast === undefined
        ? linesOf(text)
            .filter((each) => (only?.has(each.line) ?? true) && expression.test(each.text))
            .map((each) => ({ text: each.text, first: each.line }))
        : isCode(path)
          ? findAst(path, /\.(vue|svelte|astro)$/.test(path) ? parseFile(path, text).source : text, ast)
          : [];
    return found.map((each) => ({
      file,
      line: each.first,
      text: each.text.replace(/\s+/g, ' ').trim(),
      added: added.has(each.first),
    }));
  };
  const now = changes
    .flatMap((change) => {
      // A file that moves in from outside the rule's paths brings all its lines.
      const lines = governs(oldPathOf(change)) ? diff.addedLines(change) : linesOf(diff.now(change.path) ?? '');
      const added = new Set(lines.map(({ line }) => line));
      return added.size === 0 ? [] : find(change.path, change.path, diff.now(change.path), added, added);
    })
    .filter(({ added }) => added);
  if (now.length === 0) return [];
  const textOf = ({ text }: Match): string => text.replace(/[\s;,]/g, '').replaceAll('"', "'");
  // What the change took away elsewhere has only moved.
  const removed = changes.flatMap((change) => {
    const added = new Set(diff.addedLines(change).map(({ line }) => line));
    const stayed = find(change.path, change.path, diff.now(change.path), added).filter((match) => !match.added);
    return netOfMoves(find(change.path, oldPathOf(change), diff.before(oldPathOf(change)), new Set()), stayed, textOf);
  });
  return netOfMoves(now, removed, textOf);
}
