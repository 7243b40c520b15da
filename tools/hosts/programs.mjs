// How each real agent program is set up, started, and told to use a tool.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../scratch.mjs';

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
}

export const SERVER = 'http://127.0.0.1:4096';

const opencode = {
  host: 'opencode',
  spec: 'opencode-ai@1.19.5',
  shell: (command) => ({ tool: 'bash', input: { command, description: 'A step' } }),
  edit: (filePath, oldString, newString) => ({ tool: 'edit', input: { filePath, oldString, newString } }),
  prepare({ dir, home, url }) {
    const provider = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1`, apiKey: 'none' },
      models: { scripted: {} },
    };
    write(join(home, '.config/opencode/opencode.json'), { model: 'local/scripted', provider: { local: provider } });
    // It would otherwise spend a minute trying to install its plugin package.
    for (const folder of [join(dir, '.opencode'), join(home, '.config/opencode')]) {
      const manifest = { dependencies: { '@opencode-ai/plugin': '*' } };
      mkdirSync(join(folder, 'node_modules'), { recursive: true });
      write(join(folder, 'package.json'), manifest);
      write(join(folder, 'package-lock.json'), { packages: { '': manifest } });
    }
    return { PWD: dir, OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_LSP_DOWNLOAD: '1' };
  },
  command: (task) => ['opencode', 'run', '--format', 'json', task],
};

const codex = {
  host: 'codex',
  spec: '@openai/codex@0.177.3',
  shell: (cmd) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 30_000 } }),
  edit: (file, before, after) => ({
    tool: 'apply_patch',
    input: `*** Begin Patch\n*** Update File: ${file}\n@@\n-${before}\n+${after}\n*** End Patch\n`,
  }),
  prepare({ dir, home, url }) {
    write(
      join(home, '.codex/config.toml'),
      `model = "gpt-5.5"
model_provider = "local"
check_for_update_on_startup = false
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
analytics.enabled = false
features.plugins = false
model_providers.local = { name = "local", base_url = "${url}/v1", wire_api = "responses" }
projects.${JSON.stringify(dir)}.trust_level = "trusted"
`,
    );
    return { TERM: 'xterm-256color' };
  },
};

// Trusting hooks unseen is safe only because this is a scratch folder with no network.
const CODEX_FLAGS = ['--sandbox', 'workspace-write', '--dangerously-bypass-hook-trust'];

const copilot = {
  host: 'copilot',
  spec: '@github/copilot@1.0.102',
  shell: (command) => ({ tool: 'bash', input: { command, description: 'A step', initial_wait: 120 } }),
  edit: (path, old_str, new_str) => ({ tool: 'edit', input: { path, old_str, new_str } }),
  prepare({ dir, home, url }) {
    write(join(home, '.copilot/config.json'), { trustedFolders: [dir] });
    return { COPILOT_OFFLINE: 'true', COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: 'scripted' };
  },
  // The scratch repository's `oguard` is a link to this checkout, and Copilot asks about a path outside its folders.
  command: (task) => ['copilot', '--prompt', task, '--allow-all-tools', '--add-dir', ROOT],
};

const gemini = {
  host: 'gemini',
  spec: '@google/gemini-cli@0.72.0',
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  edit: (file_path, old_string, new_string) => ({
    tool: 'replace',
    input: { file_path, old_string, new_string, instruction: 'A step' },
  }),
  prepare({ dir, home, url }) {
    write(join(home, '.gemini/settings.json'), {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    });
    write(join(home, '.gemini/trustedFolders.json'), { [dir]: 'TRUST_FOLDER' });
    return { PWD: dir, GEMINI_API_KEY: 'none', GOOGLE_GEMINI_BASE_URL: url };
  },
  command: (task) => ['gemini', '--prompt', task, '--yolo', '--model', 'gemini-2.5-pro'],
};

export const PROGRAMS = {
  claude: {
    host: 'claude',
    spec: '@anthropic-ai/claude-code@2.1.358',
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    read: (file_path) => ({ tool: 'Read', input: { file_path } }),
    edit: (file_path, old_string, new_string) => ({ tool: 'Edit', input: { file_path, old_string, new_string } }),
    prepare: ({ url }) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'none', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
    command: (task) => [
      'claude',
      '-p',
      task,
      ...'--model sonnet --permission-mode acceptEdits --output-format stream-json --verbose --allowedTools Bash'.split(' '),
    ],
  },
  // `codex exec` shows its user nothing that a hook says.
  codex: { ...codex, command: (task) => ['codex', 'exec', ...CODEX_FLAGS, task], hidesNotices: true },
  'codex-terminal': {
    ...codex,
    command(task) {
      const line = `stty cols 200 rows 50; exec codex ${CODEX_FLAGS.join(' ')} --ask-for-approval never --no-alt-screen '${task}'`;
      return ['script', '--quiet', '--flush', '--command', line, '/dev/null'];
    },
    staysOpen: true,
  },
  opencode,
  // Served, as under its terminal interface, a stop is an idle moment.
  'opencode-served': {
    ...opencode,
    server: ['opencode', 'serve', '--port', new URL(SERVER).port],
    command: (task) => [...opencode.command(task), '--attach', SERVER],
  },
  copilot,
  // Copilot runs the hooks in Claude Code's settings too. They must do the work alone, and none of it beside Copilot's own.
  'copilot-by-claude': { ...copilot, installs: ['claude'] },
  'copilot-and-claude': { ...copilot, installs: ['copilot --shared', 'claude --shared'] },
  // Gemini fills variables into its settings, and a shared hook's line has the most.
  gemini: { ...gemini, installs: ['gemini --shared'] },
};
