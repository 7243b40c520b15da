import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { contractText, currentTerms } from '@oguard/contract';
import type { Session } from '@oguard/model';
import { writeAtomically } from '@oguard/os';
import type { Repository, Store } from '@oguard/store';
import { SAVED_CONTRACTS, wordsOf } from '@oguard/util';

/** Writes a session's contract into the repository, for CI. Returns the file's path from the root. */
export async function saveContract({ root, store }: Repository, session: Session): Promise<string> {
  const path = pathFor(root, session);
  writeAtomically(join(root, path), await contractText(withoutRejected(store, session)));
  return path;
}

/** The file holds no decisions, so in CI a rejected request would wait for a person again. */
function withoutRejected(store: Store, session: Session): Session {
  const rejected = currentTerms(store, session)
    .requests.filter(({ decision }) => decision === 'rejected')
    .map((request): unknown => ('amendment' in request ? request.amendment : request.exception));
  const kept = <T>(asked: T[] | undefined): T[] | undefined => asked?.filter((each) => !rejected.includes(each));
  const { amendments, exceptions } = session.contract;
  return { ...session, contract: { ...session.contract, amendments: kept(amendments), exceptions: kept(exceptions) } };
}

/** A session keeps its file, even if its goal is amended. */
function pathFor(root: string, { id, original }: Session): string {
  const ending = `-${id.slice(-6).toLowerCase()}.yaml`;
  const folder = join(root, SAVED_CONTRACTS);
  const existing = existsSync(folder) ? readdirSync(folder).find((name) => name.endsWith(ending)) : undefined;
  return `${SAVED_CONTRACTS}/${existing ?? (wordsOf(original.goal).slice(0, 6).join('-').slice(0, 50) || 'task') + ending}`;
}
