// How each real agent program is given the MCP server, as the manual says, and how its model calls a tool of it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../scratch.mjs';
import { PROGRAMS } from './programs.mjs';

const SERVER = ['node_modules/.bin/oguard', 'mcp'];

/** `connect` gets `run`, which runs a command in the repository. */
function claudeWith(server, connect) {
  return {
    ...PROGRAMS.claude,
    connect,
    tool: (name, input) => ({ tool: `mcp__${server}__${name}`, input }),
    command: (task) => [...PROGRAMS.claude.command(task), `mcp__${server}`],
  };
}

function installPlugin(run) {
  for (const folder of [ROOT, join(ROOT, 'claude-plugin')]) run('claude', 'plugin', 'validate', '--strict', folder);
  run('claude', 'plugin', 'marketplace', 'add', ROOT);
  run('claude', 'plugin', 'install', 'oguard@oguard');
}

export const MCP_PROGRAMS = {
  'claude-mcp': claudeWith('oguard', (run) => run('claude', 'mcp', 'add', 'oguard', '--', ...SERVER)),
  'codex-mcp': {
    ...PROGRAMS.codex,
    connect: (run) => run('codex', 'mcp', 'add', 'oguard', '--', ...SERVER),
    tool: (name, input) => ({ namespace: 'mcp__oguard', tool: name, input }),
  },
  'opencode-mcp': {
    ...PROGRAMS.opencode,
    connect(run, dir) {
      writeFileSync(join(dir, '.git/info/exclude'), 'opencode.json\n.opencode\n');
      writeFileSync(join(dir, 'opencode.json'), JSON.stringify({ mcp: { oguard: { type: 'local', command: SERVER } } }));
    },
    tool: (name, input) => ({ tool: `oguard_${name}`, input }),
  },
  'copilot-mcp': {
    ...PROGRAMS.copilot,
    connect: (run) => run('copilot', 'mcp', 'add', 'oguard', '--', ...SERVER),
    tool: (name, input) => ({ tool: `oguard-${name}`, input }),
  },
  // Its repository has no package, so the plugin must find the one that it came from.
  'claude-plugin': { ...claudeWith('plugin_oguard_oguard', installPlugin), hasHooks: true, lacksPackage: true },
  'claude-plugin-and-hooks': {
    ...claudeWith('plugin_oguard_oguard', (run) => {
      installPlugin(run);
      run(SERVER[0], 'install', 'claude');
    }),
    hasHooks: true,
  },
};
