// What agent programs leave in a repository and in the environment. Checks pass over these, and may not import a host to ask.
// All else about a program is in its descriptor, in libs/agents/hosts.

interface Traces {
  /** Its folder in a repository, where it writes while checks run. */
  folder?: string;
  /** How the variables begin that it sets for its commands. */
  variablePrefixes?: string[];
}

/** By the name of the program, which is also that of its host. */
const TRACES: Record<string, Traces> = {
  claude: { folder: '.claude', variablePrefixes: ['CLAUDE'] },
  codex: { variablePrefixes: ['CODEX'] },
  opencode: {},
  copilot: { variablePrefixes: ['COPILOT_CLI', 'COPILOT_AGENT_', 'COPILOT_PROJECT_DIR', 'COPILOT_HOOK_DIR'] },
  // A repository's own code may read `GEMINI_API_KEY` or `CURSOR_SECRET`.
  gemini: {
    folder: '.gemini',
    variablePrefixes: ['GEMINI_CLI', 'GEMINI_SESSION_ID', 'GEMINI_PROJECT_DIR', 'GEMINI_PLANS_DIR', 'GEMINI_CWD'],
  },
  cursor: {
    folder: '.cursor',
    variablePrefixes: [
      'CURSOR_AGENT',
      'CURSOR_TRACE_ID',
      'CURSOR_PROJECT_DIR',
      'CURSOR_VERSION',
      'CURSOR_TRANSCRIPT_PATH',
      'CURSOR_USER_EMAIL',
      'CURSOR_CODE_REMOTE',
    ],
  },
};

export const AGENT_PROGRAMS = Object.keys(TRACES);

export const AGENT_FOLDERS = Object.values(TRACES).flatMap(({ folder }) => folder ?? []);

export const AGENT_VARIABLE_PREFIXES = Object.values(TRACES).flatMap(({ variablePrefixes = [] }) => variablePrefixes);
