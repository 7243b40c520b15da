import type { Command } from 'commander';
import { currentConversation, hookSettings } from '@oguard/contract';
import { decodeText } from '@oguard/os';
import { hearingAt, Ledgers, promise as take, UNCLAIMED } from '@oguard/promises';
import { GuardError } from '@oguard/util';
import { conversationsFor, withChoiceFlags, type Choice } from '../ledger-view.ts';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

const EXAMPLE =
  '{"version":1,"kind":"test","claim":"The tests pass","evidence":{"tool":"shell","command":"npm test"},"accept":[{"predicate":"exit_code","equals":0}],"blocking":"completion"}';

export function promise(program: Command): void {
  const command = program.command('promise').description('promise a check, given on stdin as a JSON directive').action(run);
  example(withChoiceFlags(command), `echo '${EXAMPLE}' | oguard promise`);
}

/** Far more than a directive may hold, and yet an end to a stream that has none. */
async function startOfStdin(): Promise<Buffer> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) if ((bytes = Buffer.concat([bytes, chunk as Buffer])).length > 1 << 20) break;
  return bytes;
}

async function run(choice: Choice): Promise<void> {
  if (process.stdin.isTTY) throw new GuardError('usage', 'The directive comes on stdin.', `echo '${EXAMPLE}' | oguard promise`);
  const json = decodeText(await startOfStdin());
  const repository = currentRepository();
  const { root, store } = repository;
  if ((await hookSettings(root)).mode === 'off')
    return show({ id: null, state: 'untracked' }, () => 'Promises are not tracked, as obligations.mode is off.');
  const [likeliest] = await conversationsFor(repository, choice);
  // A conversation that is over is not the one that promises.
  const chosen = (choice.host ?? choice.session ?? currentConversation(store)) ? likeliest : undefined;
  const { host, session } = chosen ?? (choice.host && choice.session ? (choice as Required<Choice>) : UNCLAIMED);
  const hearing = { ...(await hearingAt(root, Date.now())), timely: true };
  const taken = new Ledgers(store).update(host, session, (entry) =>
    take(Object.assign(entry, { lastSeen: hearing.now }), json, hearing),
  );
  if ('problem' in taken)
    throw new GuardError(
      'invalid-directive',
      `The directive was not accepted. ${taken.problem}`,
      `Mend it, and promise again. For example: ${EXAMPLE}`,
    );
  const {
    id,
    directive: { claim, blocking },
    cleared,
    deferred,
  } = taken.obligation;
  show({ id, claim, blocking, state: deferred ? 'deferred' : cleared ? 'cleared' : 'open' }, () => `Promised: ${claim} (${id})`);
}
