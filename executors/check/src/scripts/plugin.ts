// Nx loads this for every command, so it imports nothing of ours.
import type { CreateNodes } from '@nx/devkit';

export const name = 'oguard';

// `nx affected` skips a project unless a changed file is among its inputs.
const shared = { executor: 'oguard:check', cache: false, inputs: ['{workspaceRoot}/**/*'] };

const project = {
  name: 'oguard',
  targets: {
    check: { ...shared, metadata: { description: 'Judge the current change against its objective.' } },
    oguard: {
      ...shared,
      options: { mode: 'final', affected: true },
      metadata: { description: 'The final check, for `nx affected -t oguard`.' },
    },
  },
};

export const createNodes: CreateNodes = [
  'nx.json',
  (files) =>
    files.filter((file) => file === 'nx.json').map((file) => [file, { projects: { '.oguard': structuredClone(project) } }]),
];

/** The name that Nx 21 looks for. */
export const createNodesV2: CreateNodes = [...createNodes];

/** Nx does not pass `--base` on to tasks. The variable is always set, because a daemon keeps it between commands. */
export function preTasksExecution(_options: unknown, { argv = [] }: { argv?: string[] }): void {
  const words = argv.flatMap((word) => (word.startsWith('--base=') ? ['--base', word.slice('--base='.length)] : [word]));
  const at = words.lastIndexOf('--base');
  const local = words.some((word) => /^--(uncommitted|untracked)(=true)?$/.test(word));
  process.env.OGUARD_NX_BASE = (at >= 0 ? words[at + 1] : undefined) ?? (local ? 'HEAD' : '');
}
