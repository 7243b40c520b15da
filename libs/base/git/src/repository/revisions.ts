// Turns a revision that someone named into a baseline, or says how to get it.
import { join } from 'node:path';
import type { Baseline, TreeId } from '@oguard/model';
import { decodeText, namesIn, readText, stampOf } from '@oguard/os';
import { GuardError, shellQuote } from '@oguard/util';
import { recall, remember, type Question } from '../answers.ts';
import { ask, git, tryGit } from '../run-git.ts';
import { commonDirOf, plainHead } from './layout.ts';

export const isShallow = (root: string): boolean => ask(root, ['rev-parse', '--is-shallow-repository']) === 'true';

const hasReplacements = (root: string): boolean =>
  namesIn(join(commonDirOf(root), 'refs/replace')).length > 0 ||
  readText(join(commonDirOf(root), 'packed-refs'))?.includes(' refs/replace/') === true;

/** Asks once for each commit that HEAD names. A fetch may bring more of that commit into a partial clone. */
function askAboutHead<T>(root: string, topic: Question, askAbout: (name: string) => T): T {
  const commit = plainHead(root)?.commit;
  const stamps = ['refs/replace', 'packed-refs', 'objects/pack'].map((name) => stampOf(join(commonDirOf(root), name)));
  const question: Question = [...topic, commit, process.env.GIT_REPLACE_REF_BASE ? undefined : '', ...stamps];
  const known = recall(root, question) as T | undefined;
  if (known !== undefined) return known;
  const answer = askAbout(commit ?? 'HEAD');
  // Whether a replacement counts depends on settings and variables, so git is always asked where there is one.
  if (!hasReplacements(root)) remember(root, question, answer);
  return answer;
}

/** A file as HEAD has it. Undefined if it has none, or git cannot read it. */
export function committedText(root: string, path: string): string | undefined {
  const answer = askAboutHead(root, ['text', path], (name) => {
    const { ok, stdout, stderr } = tryGit(root, ['show', `${name}:${path}`]);
    if (ok) return { text: decodeText(stdout) };
    return /does not exist in|exists on disk, but not in/.test(stderr) ? { text: undefined } : undefined;
  });
  return answer?.text;
}

export function lookUp(root: string, revision: string): Baseline | undefined {
  if (revision === 'HEAD') {
    // It is asked for in every check, and one process can give both.
    const answer = askAboutHead(root, ['head'], (name) => ask(root, ['rev-parse', `${name}^{commit}`, `${name}^{tree}`, '--']));
    const [commit, tree] = answer?.split('\n') ?? [];
    return commit ? { commit, tree: tree as TreeId } : undefined;
  }
  const commit = revision.startsWith('-') ? undefined : ask(root, ['rev-parse', '--quiet', '--verify', `${revision}^{commit}`]);
  return commit ? { commit, tree: git(root, ['rev-parse', `${commit}^{tree}`]).trim() as TreeId } : undefined;
}

export function head(root: string): Baseline {
  const found = lookUp(root, 'HEAD');
  if (found) return found;
  throw new GuardError(
    'no-commit',
    'This repository has no commit yet, so there is no baseline to compare with.',
    'Make a first commit: git add -A && git commit -m "Initial commit"',
  );
}

/** HEAD, if a remote is known to have it. */
export const publishedHead = (root: string): Baseline | undefined =>
  ask(root, ['for-each-ref', '--count=1', '--contains=HEAD', 'refs/remotes']) ? lookUp(root, 'HEAD') : undefined;

export function resolveRevision(root: string, revision: string): Baseline {
  const found = lookUp(root, revision);
  if (found) return found;
  head(root);
  throw new GuardError('unknown-revision', `Unknown revision: ${revision}`, fetchAdvice(root, revision));
}

function fetchAdvice(root: string, revision: string): string {
  const remotes = (ask(root, ['remote']) ?? '').split('\n').filter(Boolean);
  const named = remotes.find((name) => revision.startsWith(`${name}/`));
  const remote = named ?? (remotes.includes('origin') ? 'origin' : remotes[0]);
  if (remote === undefined) return 'Name a branch, tag or commit of this repository: `git log --oneline --all` lists them.';
  const fetch = `git fetch${isShallow(root) ? ' --unshallow' : ''} ${shellQuote(remote)}`;
  if (/[~^]/.test(revision) || /^[0-9a-f]{7,39}$/.test(revision)) return `Check the spelling, or fetch it: ${fetch}`;
  const branch = named ? revision.slice(named.length + 1) : revision;
  const refspec = /^[0-9a-f]{40,}$/.test(revision) ? revision : `${branch}:${named ? `refs/remotes/${revision}` : branch}`;
  return `Check the spelling, or fetch it: ${fetch} ${shellQuote(refspec)}`;
}
