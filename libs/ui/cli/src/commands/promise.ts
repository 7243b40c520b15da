import type { Command } from 'commander';
import { decodeText } from '@oguard/os';
import { EXAMPLE_DIRECTIVE, makePromise } from '@oguard/promises';
import { GuardError } from '@oguard/util';
import { chosenBy, type ChoiceFlags } from '../chosen-conversation.ts';
import { example, withChoiceFlags } from '../options.ts';
import { show } from '../output.ts';

const USAGE = `echo '${EXAMPLE_DIRECTIVE}' | oguard promise`;

export function promise(program: Command): void {
  const command = program.command('promise').description('promise a check, given on stdin as a JSON directive').action(run);
  example(withChoiceFlags(command), USAGE);
}

/** Stops after a megabyte, which is far more than a directive holds, because a stream may never end. */
async function startOfStdin(): Promise<Buffer> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk as Buffer]);
    if (bytes.length > 1 << 20) break;
  }
  return bytes;
}

async function run(flags: ChoiceFlags): Promise<void> {
  if (process.stdin.isTTY) throw new GuardError('usage', 'The directive comes on stdin.', USAGE);
  const json = decodeText(await startOfStdin());
  const { context, choice } = chosenBy(flags);
  const promised = await makePromise(context, choice, json);
  if (promised) show(promised, () => `Promised: ${promised.claim} (${promised.id})`);
  else show({ id: null, state: 'untracked' }, () => 'Promises are not tracked, as obligations.mode is off.');
}
