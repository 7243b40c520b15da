import { join } from 'node:path';
import { check, openRepository, type CheckRequest, type Workings } from '@oguard/engine';
import { errorDocument, type Verdict } from '@oguard/model';
import { findRoot, ensureStateDir, writeAtomically } from '@oguard/system';
import { record } from './record.ts';

/** The one function behind every door. It leaves the whole verdict, or the error, in `.oguard/state/verdict.json`. */
export async function runCheck(request: CheckRequest): Promise<Verdict> {
  const root = findRoot(request.cwd);
  const leave = (document: object): void =>
    writeAtomically(join(ensureStateDir(root), 'verdict.json'), `${JSON.stringify(document, null, 2)}\n`);
  try {
    const repository = openRepository(root);
    let workings: Workings | undefined;
    const verdict = await check(repository, { ...request, onJudged: (given) => (workings = given) });
    record(repository, request, verdict, workings);
    leave(verdict);
    return verdict;
  } catch (error) {
    // An older pass must not stand where a script looks for this run's verdict.
    leave(errorDocument(error));
    throw error;
  }
}
