// The plugins that the policy names. Nothing of theirs is loaded where it names none.
import type { Diff } from '@oguard/drift';
import {
  clip,
  isInside,
  listed,
  messageOf,
  provisionsOf,
  type ChangeFacts,
  type Observation,
  type Obstacle,
  type Provision,
} from '@oguard/model';
import type { DescribedPlugin } from '@oguard/plugins';
import { buildId } from '@oguard/system';
import type { Inspection } from './inspect.ts';
import type { Repository } from './repository.ts';

export interface Plugins {
  loaded: (DescribedPlugin & Pick<Provision, 'from'>)[];
  failed: Obstacle[];
}

const obstacleOf = ({ id, from: { file, line } }: Pick<Provision, 'id' | 'from'>, error: unknown): Obstacle => ({
  reason: `The plugin ${id} failed: ${clip(messageOf(error), 240)}`,
  nextAction: 'Mend or install the plugin, or ask a person to take it out of the policy.',
  file,
  line,
});

export async function loadPlugins({ root, store }: Repository, dir: string, provisions: Provision[]): Promise<Plugins> {
  const plugins: Plugins = { loaded: [], failed: [] };
  for (const { id, from } of provisionsOf(provisions, 'plugin')) {
    const { describePlugin } = await import('@oguard/plugins');
    try {
      const described = await describePlugin(
        id,
        { dir, home: root },
        {
          get: (stamp) => store.memos.get('plugins', id, buildId() + stamp) as never,
          put: (stamp, declaration) => store.memos.put('plugins', id, buildId() + stamp, declaration),
        },
      );
      plugins.loaded.push({ ...described, from });
    } catch (error) {
      plugins.failed.push(obstacleOf({ id, from }, error));
    }
  }
  return plugins;
}

function factsWithin(
  folder: string,
  { mode, contract, analysis }: Inspection,
  diff: Diff,
  testSide: ReadonlySet<string>,
): ChangeFacts {
  return {
    mode,
    kind: contract.kind,
    goal: contract.goal,
    changes: diff.work
      .filter(({ path }) => isInside(path, folder))
      .map((change) => {
        const { path, status, from, project, symbols } = change;
        const texts = { before: diff.before(from ?? path), after: diff.now(path), addedLines: diff.addedLines(change) };
        return { path, status, from, project, symbols, isTest: testSide.has(path), ...texts };
      }),
    projects: analysis.model.projects.map(({ name, root, dependencies }) => ({
      name,
      root,
      dependencies,
      affected: analysis.affected.has(name),
    })),
  };
}

/** A plugin's code is policy, so an edit to one that the baseline has waits for a person. */
function editsTo({ id, files = [], stamp, capabilities }: DescribedPlugin, diff: Diff): Observation[] {
  const edits = diff.baseline.files.has(id) ? diff.changes.filter(({ path, cosmetic }) => files.includes(path) && !cosmetic) : [];
  if (!edits[0]) return [];
  return [
    {
      kind: 'loosening',
      identity: `plugin ${id} ${stamp}`,
      file: edits[0].path,
      line: edits[0].line,
      message: `The code of the policy's plugin ${id} changed.`,
      evidence: `Changed: ${listed(edits.map(({ path }) => path))}\nIts capabilities now: ${capabilities.join(', ') || 'none'}`,
    },
  ];
}

export async function applyPlugins(
  inspection: Inspection,
  diff: Diff,
  testSide: ReadonlySet<string>,
): Promise<{ observations: Observation[]; unapplied: Obstacle[] }> {
  const { plugins, dir, root } = inspection;
  const observations = plugins.loaded.flatMap((plugin) => editsTo(plugin, diff));
  const unapplied = [...plugins.failed];
  for (const plugin of plugins.loaded.filter(({ rules }) => rules.length > 0)) {
    const facts = factsWithin(plugin.from.folder, inspection, diff, testSide);
    if (facts.changes.length === 0) continue;
    const { askPlugin } = await import('@oguard/plugins');
    const found = await askPlugin(plugin, { dir, home: root }, 'rules', { facts }).catch(
      (error: unknown) => void unapplied.push(obstacleOf(plugin, error)),
    );
    const counts = new Map<string, number>();
    for (const [rule, findings] of Object.entries(found ?? {}))
      for (const { file, line, message, evidence = `Found by the plugin ${plugin.id}`, ...own } of findings) {
        const what = `${rule} ${file} ${message} ${evidence}`;
        const identity = `${what} ${counts.set(what, (counts.get(what) ?? 0) + 1).get(what)}`;
        observations.push({ kind: 'plugin', identity, file, line, message, evidence, own: { ...own, rule } });
      }
  }
  return { observations, unapplied };
}
