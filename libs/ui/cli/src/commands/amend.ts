import { Option, type Command } from 'commander';
import { amend as amendContract, currentTerms, requireSession, workHasBegun, type AmendFlags } from '@oguard/contract';
import { undefinedChecks } from '@oguard/engine';
import type { Session } from '@oguard/model';
import type { Store } from '@oguard/store';
import { findingId, GuardError } from '@oguard/util';
import { example, repeated, withProofFlags } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { askPerson, requestLine } from '../requests.ts';
import { sessionDocument, sessionLines, undefinedLines } from '../session-view.ts';

export function amend(program: Command): void {
  const command = program
    .command('amend')
    .description('change the contract; once the work has begun, loosening it waits for a person')
    .option('--reason <text>', 'why, for the log and for the person who decides')
    .option('--goal <text>', 'another goal')
    .option('--kind <kind>', 'another kind')
    .option('--acceptance <text>', 'add a criterion; repeatable', repeated)
    .option('--drop <id>', 'drop a criterion; repeatable', repeated)
    .option('--scope <glob>', 'add to the scope, or state it if it was not; repeatable', repeated)
    .option('--drop-scope <glob>', 'take a glob out of the scope; repeatable', repeated)
    .option('--sensitive <glob>', 'add a sensitive area; repeatable', repeated)
    .option('--drop-sensitive <glob>', 'drop one; repeatable', repeated)
    .option('--constraint <text>', 'add a constraint in prose; repeatable', repeated)
    .option('--drop-constraint <text>', 'drop one; repeatable', repeated)
    .addOption(
      new Option('--withdraw <id>', 'take back an amendment or exception').conflicts([
        'goal',
        'kind',
        'acceptance',
        'drop',
        'scope',
        'sensitive',
        'metric',
      ]),
    )
    .action(run);
  example(withProofFlags(command), `oguard amend --scope 'packages/tax/**' --reason "The fault is in the rounding"`);
}

async function run({ withdraw, ...flags }: AmendFlags & { withdraw?: string }): Promise<void> {
  const repository = currentRepository();
  const { root, store, trees } = repository;
  const worktree = trees.worktree();
  const { session, id, applied, request } = store.transaction(() => {
    const open = requireSession(root, store);
    if (withdraw !== undefined)
      return { session: takeBack(store, open, withdraw), id: withdraw, applied: [`withdraw ${withdraw}`], request: undefined };
    const result = amendContract(open, currentTerms(store, open).contract, flags, workHasBegun(trees, open, worktree));
    const amended = { ...open, contract: result.contract };
    const asked = result.asked && askPerson(store, amended, result.asked);
    const own = asked?.id ?? findingId('amendment', `${open.id} ${store.sessions.log(open.id).length}`);
    store.sessions.save(amended, 'amended', { id: own, applied: result.applied, asked: asked?.summary, reason: flags.reason });
    return { session: amended, id: own, applied: result.applied, request: asked };
  });
  const current = { ...session, contract: currentTerms(store, session).contract };
  const unknown = await undefinedChecks(repository, current.contract);
  const state = request ? (request.decision ?? 'pending') : 'applied';
  show(
    {
      id,
      state,
      needs_approval: state === 'pending',
      applied,
      asked: request?.summary ?? null,
      ...sessionDocument(current),
      undefined_checks: unknown,
    },
    () =>
      [
        ...sessionLines(current),
        ...undefinedLines(unknown),
        ...(applied.length > 0 ? [`Applied: ${applied.join('; ')}`] : []),
        ...(request ? [requestLine(request)] : []),
      ].join('\n'),
  );
}

function takeBack(store: Store, session: Session, id: string): Session {
  const request = currentTerms(store, session).requests.find((each) => each.id === id);
  if (!request)
    throw new GuardError('unknown-request', `The session has no request ${id}.`, '`oguard status` lists its requests.');
  const { amendments, exceptions } = session.contract;
  const content = 'amendment' in request ? request.amendment : request.exception;
  const contract = {
    ...session.contract,
    amendments: amendments?.filter((each) => each !== content),
    exceptions: exceptions?.filter((each) => each !== content),
  };
  store.sessions.save({ ...session, contract }, 'withdrew', { id, asked: request.summary });
  return { ...session, contract };
}
