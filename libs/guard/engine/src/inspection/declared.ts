import { resolve } from 'node:path';
import { activeSession, readContract, type DeclaredContract } from '@oguard/contract';
import type { Session } from '@oguard/model';
import type { Repository } from '@oguard/store';
import type { Question } from './question.ts';

/** What the agent or the caller declared that the work is. */
export interface Declared {
  session: Session | undefined;
  /** The contract in the file that the question names. */
  file: DeclaredContract | undefined;
  /** An open session that the question is not about. */
  aside?: Session | undefined;
}

export async function readDeclared({ root, store }: Repository, question: Question): Promise<Declared> {
  const { asSession, contract, cwd, work = 'objective' } = question;
  const session = asSession ?? activeSession(root, store);
  if (work !== 'objective') return { session: undefined, file: undefined, aside: session };
  const file = contract === undefined ? undefined : await readContract(resolve(cwd, contract), contract);
  return { session, file };
}
