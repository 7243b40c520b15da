// For each host: its folder in the home, the file that `install` writes, its variables for hooks, and its payloads.

const claudeFormat = (cwd) => {
  const event = (hook_event_name, fields) => ({ session_id: 'one', cwd, hook_event_name, ...fields });
  const tool = (name) => (command) => event(name, { tool_name: 'Bash', tool_input: { command } });
  return {
    start: () => event('SessionStart', { source: 'startup' }),
    before: tool('PreToolUse'),
    after: tool('PostToolUse'),
    prompt: () => event('UserPromptSubmit', { prompt: 'Hello' }),
    stop: () => event('Stop', { last_assistant_message: 'Hello' }),
  };
};

export const HOSTS = {
  claude: {
    folder: '.claude',
    file: '.claude/settings.local.json',
    variables: (dir) => ({ CLAUDE_PROJECT_DIR: dir, CLAUDE_CODE_ENTRYPOINT: 'cli' }),
    payloads: claudeFormat,
  },
  codex: { folder: '.codex', file: '.codex/hooks.json', payloads: claudeFormat },
  opencode: {
    payloads(directory) {
      const input = { sessionID: 'one', tool: 'bash' };
      const bus = (type, fields) => ({ hook: 'event', directory, event: { type, properties: input }, ...fields });
      return {
        start: () => bus('session.created'),
        before: (command) => ({ hook: 'tool.execute.before', directory, input, output: { args: { command } } }),
        after: (command) => ({ hook: 'tool.execute.after', directory, input: { ...input, args: { command } }, output: {} }),
        prompt: () => ({ hook: 'chat.message', directory, input, output: { parts: [{ type: 'text', text: 'Hello' }] } }),
        stop: () => bus('session.idle', { text: 'Hello' }),
      };
    },
  },
  copilot: {
    folder: '.copilot',
    file: '.github/hooks/oguard.json',
    variables: (dir) => ({ COPILOT_PROJECT_DIR: dir }),
    payloads(cwd) {
      const event = (fields) => ({ sessionId: 'one', timestamp: Date.now(), cwd, ...fields });
      return {
        start: () => event({ source: 'new' }),
        before: (command) => event({ toolName: 'bash', toolArgs: { command } }),
        after: (command) => event({ toolName: 'bash', toolArgs: { command }, toolResult: { resultType: 'success' } }),
        prompt: () => event({ prompt: 'Hello' }),
        stop: () => event({ stopReason: 'end_turn' }),
      };
    },
  },
  gemini: {
    folder: '.gemini',
    file: '.gemini/settings.json',
    payloads(cwd) {
      const event = (hook_event_name, fields) => ({ session_id: 'one', cwd, hook_event_name, ...fields });
      const tool = (name) => (command) => event(name, { tool_name: 'run_shell_command', tool_input: { command } });
      return {
        start: () => event('SessionStart', { source: 'startup' }),
        before: tool('BeforeTool'),
        after: tool('AfterTool'),
        prompt: () => event('BeforeAgent', { prompt: 'Hello' }),
        stop: () => event('AfterAgent', { prompt_response: 'Hello' }),
      };
    },
  },
  cursor: {
    folder: '.cursor',
    file: '.cursor/hooks.json',
    payloads(cwd) {
      const event = (hook_event_name, fields) => ({ conversation_id: 'one', workspace_roots: [cwd], hook_event_name, ...fields });
      const tool = (name) => (command) => event(name, { cwd, tool_name: 'Shell', tool_input: { command } });
      return {
        start: () => event('sessionStart'),
        before: tool('preToolUse'),
        after: tool('postToolUse'),
        prompt: () => event('beforeSubmitPrompt', { prompt: 'Hello' }),
        stop: () => event('stop', { status: 'completed' }),
      };
    },
  },
  generic: {
    payloads(cwd) {
      const told = (event, fields) => ({ event, conversation: 'one', cwd, ...fields });
      const tool = (event) => (command) => told(event, { tool: { kind: 'shell', command } });
      return {
        start: () => told('session.start'),
        before: tool('tool.before'),
        after: tool('tool.after'),
        prompt: () => told('prompt', { text: 'Hello' }),
        stop: () => told('stop', { text: 'Hello' }),
      };
    },
  },
};
