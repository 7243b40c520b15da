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
}

export async function readDeclared({ root, store }: Repository, { asSession, contract, cwd }: Question): Promise<Declared> {
  const session = asSession ?? activeSession(root, store);
  const file = contract === undefined ? undefined : await readContract(resolve(cwd, contract), contract);
  return { session, file };
}
