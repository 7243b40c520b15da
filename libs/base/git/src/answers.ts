// Keeps git's short answers on disk, since a check asks the same few questions from several processes, and each would start git.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildId, hasState, workDirOf, writeAtomically } from '@oguard/os';

/** For each kind of question. A new answer takes the file of an old one, so the folder needs no pruning. */
const FILES = 23;
const LONGEST_ANSWER = 64 << 10;

/** Its kind, and all that an answer depends on. An undefined part is one that cannot be known yet, so nothing is kept for it. */
export type Question = [kind: string, ...parts: (string | undefined)[]];

function placeOf(root: string, question: Question): { file: string; key: string } {
  const key = JSON.stringify([buildId(), ...question]);
  const number = Buffer.from(key).reduce((sum, byte) => (sum * 31 + byte) % FILES, 0);
  return { file: join(workDirOf(root), 'git-answers', `${question[0]}-${number}`), key };
}

export function recall(root: string, question: Question): unknown {
  const { file, key } = placeOf(root, question);
  try {
    const [asked, answer] = JSON.parse(readFileSync(file, 'utf8')) as [string, unknown];
    return asked === key ? answer : undefined;
  } catch {
    return undefined;
  }
}

export function remember(root: string, question: Question, answer: unknown): void {
  const isLong = typeof answer === 'string' && answer.length > LONGEST_ANSWER;
  if (isLong || answer === undefined || question.includes(undefined) || !hasState(root)) return;
  const { file, key } = placeOf(root, question);
  const text = JSON.stringify([key, answer]);
  try {
    if (text.length <= LONGEST_ANSWER) writeAtomically(file, text);
  } catch {
    // Git is asked again.
  }
}

/** The answer must be plain data. An undefined one is not kept. */
export function askOnce<T>(root: string, question: Question, ask: () => T): T {
  const known = recall(root, question);
  if (known !== undefined) return known as T;
  const answer = ask();
  remember(root, question, answer);
  return answer;
}
