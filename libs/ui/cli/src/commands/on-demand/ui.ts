// The work of `oguard ui`, loaded only when that command runs.
import { createInterface } from 'node:readline';
import { sourceOf, startServer } from '@oguard/page';
import { show } from '../../output.ts';
import { currentRepository } from '../../repository.ts';

export async function servePage(wantedPort: number): Promise<void> {
  // As for `approve`: an agent's shell has no terminal, so a page that it opens cannot decide for the user.
  const canAct = process.stdin.isTTY === true;
  const server = await startServer(sourceOf(currentRepository()), wantedPort, canAct);
  const url = canAct ? server.link() : server.url;
  show({ url, port: server.port, can_act: canAct }, () => [
    ...(wantedPort === 0 || wantedPort === server.port ? [] : [`Port ${wantedPort} is not free, so this uses ${server.port}.`]),
    'The page is at',
    { text: `  ${url}`, overflow: 'whole' },
    canAct
      ? 'That link lets one tab approve and reject. Press Enter for another, and Ctrl-C to stop.'
      : 'It can only be read, because `oguard ui` was not started at a terminal.',
  ]);
  const keys = canAct
    ? createInterface({ input: process.stdin, terminal: false }).on('line', () => process.stderr.write(`  ${server.link()}\n`))
    : undefined;
  await new Promise((stop) => ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.once(signal, stop)));
  keys?.close();
  server.close();
}
