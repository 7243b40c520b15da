import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { example } from '../options.ts';

export function mcp(program: Command): void {
  const command = program
    .command('mcp')
    .description('serve start, check, prove, amend, finish, status and explain as MCP tools, on stdin and stdout')
    .argument('[folder]', 'a folder of the repository to serve (default: the current one)')
    // The server starts the process of each call with this.
    .addOption(new Option('--one-call').hideHelp())
    .action(run);
  example(command, 'oguard mcp', 'claude mcp add oguard -- node_modules/.bin/oguard mcp');
}

async function run(folder: string | undefined, { oneCall }: { oneCall?: boolean }): Promise<void> {
  if (oneCall) (await import('./on-demand/mcp-call.ts')).answerCall();
  else (await import('./on-demand/mcp.ts')).serve(resolve(folder ?? '.'));
}
