// What the planner is given, held in memory.
import { blankCommand } from '@oguard/common';

export const commandOf = (id, rest = {}) => ({
  ...blankCommand(id, id.split(':')[0], { name: id.split(':')[1], root: '.' }, `run ${id}`, 'package.json'),
  ...rest,
});

export const projectOf = (name, commands = [], rest = {}) => ({
  name,
  root: name,
  dependencies: [],
  commands,
  refused: [],
  ...rest,
});

export const modelOf = (projects, builds = []) => ({
  projects,
  builds: Object.fromEntries(builds.map((build) => [build.id, build])),
  named: {},
});

export const proposalOf = (command, rest = {}) => ({
  id: command.id,
  command,
  files: [],
  reason: 'a test',
  distance: 1,
  covers: [],
  ...rest,
  footprint: { files: [], ignored: [], missing: [], outputs: [], opaque: false, ...rest.footprint },
});

export const checkOf = (command, rest = {}) => ({
  key: rest.id ?? command.id,
  keyAtBaseline: 'then',
  setting: 'setting',
  builds: [],
  ...proposalOf(command, rest),
});

/** A file's text stands for its blob id. The trees are called `baseline` and `worktree`. */
export function planInput({ root = '/nowhere', now = {}, before = now, change = {}, installed = 'v1', gate, ...rest } = {}) {
  const listed = { baseline: before, worktree: now, ...rest.trees };
  const list = (id) => ({ id, files: new Map(Object.entries(listed[id])) });
  const project = projectOf('app', [], { root: '.' });
  const changes = Object.keys(now).filter((path) => now[path] !== before[path]);
  return {
    repository: {
      root,
      gate,
      trees: { list, read: (id, path) => listed[id][path] },
      store: {
        memos: { get: () => undefined, putAll: () => {} },
        results: { get: (key) => rest.results?.[key], inputsOf: (key) => rest.results?.[key]?.inputs },
        records: { track: () => ({ runs: 0, failures: 0 }) },
      },
    },
    mode: rest.mode ?? 'final',
    policy: { provisions: [], plugins: { loaded: [] } },
    decisions: rest.decisions ?? new Map(),
    change: {
      baseline: { commit: 'c', tree: 'baseline' },
      subject: list(rest.subject ?? 'worktree'),
      worktree: 'worktree',
      ...change,
    },
    workspace: { installed: () => installed, obstacleTo: () => undefined },
    analysis: {
      changes: changes.map((path) => ({ path, status: 'modified', role: 'source' })),
      model: modelOf([project]),
      graph: { projects: new Map([['app', project]]) },
      ownerOf: () => 'app',
    },
  };
}
