import { InvalidArgumentError, Option, type Command } from 'commander';
import { HOSTS } from '@oguard/hosts';
import type { History } from '@oguard/model';
import { backfillPromises, promiseContextOf } from '@oguard/promises';
import { counted } from '@oguard/util';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

function count(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(value);
}

export function backfill(program: Command): void {
  const withHistory = [...HOSTS].filter(([, { history }]) => history);
  const products = withHistory.map(([, { product }]) => product).join(' and ');
  const command = program
    .command('backfill')
    .description(`read promises from this worktree's ${products} history; by default, what is new since the last read`)
    .addOption(new Option('--recent <n>', 'the last N visible messages').argParser(count).conflicts('full'))
    .option('--full', 'all of it')
    .addOption(new Option('--host <host>', 'one host only').choices(withHistory.map(([name]) => name)))
    .action(run);
  example(command, 'oguard backfill --recent 50', 'oguard backfill --full');
}

async function run(flags: { recent?: number; full?: boolean; host?: string }): Promise<void> {
  const histories = [...HOSTS].flatMap(([name, { history }]): [string, History][] =>
    history && (flags.host ?? name) === name ? [[name, history]] : [],
  );
  const depth = flags.recent ?? (flags.full ? 'full' : 'live');
  const read = await backfillPromises(promiseContextOf(currentRepository()), histories, depth);
  const messages = read.reduce((sum, each) => sum + each.messages, 0);
  const conversations = read.map(({ host, conversationId, ...rest }) => ({ host, session: conversationId, ...rest }));
  show({ mode: typeof depth === 'number' ? 'recent' : depth, messages, conversations }, () =>
    [
      `Read ${counted(messages, 'message')} of ${counted(conversations.length, 'conversation')}.`,
      ...conversations
        .filter(({ integrity }) => integrity !== 'intact')
        .map(({ host, session, integrity }) => `A ${host} history is ${integrity}, so its coverage is reduced (${session}).`),
    ].join('\n'),
  );
}
