// What agent programs leave in a repository and in the environment. Checks pass over these, and may not import a host to ask.
// All else about a program is in its descriptor, in libs/agents/hosts.

interface Traces {
  /** Its folder in a repository, where it writes while checks run. */
  folder?: string;
  /** How the variables begin that it sets for its commands. */
  variablePrefix?: string;
}

/** By the name of the program, which is also that of its host. */
const TRACES: Record<string, Traces> = {
  claude: { folder: '.claude', variablePrefix: 'CLAUDE' },
  codex: { variablePrefix: 'CODEX' },
  opencode: {},
};

export const AGENT_PROGRAMS = Object.keys(TRACES);

export const AGENT_FOLDERS = Object.values(TRACES).flatMap(({ folder }) => folder ?? []);

export const AGENT_VARIABLE_PREFIXES = Object.values(TRACES).flatMap(({ variablePrefix }) => variablePrefix ?? []);
