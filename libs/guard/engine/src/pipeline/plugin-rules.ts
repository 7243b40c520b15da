// Applies the plugins' rules to the change.
import type { Diff } from '@oguard/drift';
import type { ChangeFacts, Observation, Obstacle } from '@oguard/model';
import type { PlanInput } from '@oguard/planner';
import { isInside, listed } from '@oguard/util';
import { identityOfEdit, pluginFailure, type Plugins } from '../inspection/plugins.ts';

type RuleInput = Pick<PlanInput, 'repository' | 'mode' | 'contract' | 'analysis'>;

function factsWithin(
  folder: string,
  { mode, contract, analysis }: RuleInput,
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

/** An edit to comments or layout alone is no question, since the baseline's version does the same. */
function askAbout(edit: Plugins['edits'][number], diff: Diff): Observation[] {
  const changeOf = new Map(diff.changes.map((change) => [change.path, change]));
  const files = edit.changed.filter((path) => !changeOf.get(path)?.cosmetic);
  if (files[0] === undefined) return [];
  return [
    {
      kind: 'loosening',
      identity: identityOfEdit(edit.id, edit),
      file: files[0],
      line: changeOf.get(files[0])?.line ?? 1,
      message: `The code of the policy's plugin ${edit.id} changed.`,
      evidence: `Changed: ${listed(files)}\nUntil a person approves, the baseline's version runs. The new one may declare other capabilities.`,
    },
  ];
}

export async function applyPlugins(
  plugins: Plugins,
  input: RuleInput,
  diff: Diff,
  testSide: ReadonlySet<string>,
): Promise<{ observations: Observation[]; unapplied: Obstacle[] }> {
  const place = { dir: diff.dir, home: input.repository.root };
  const observations = plugins.edits.flatMap((edit) => askAbout(edit, diff));
  const unapplied = [...plugins.failed];
  for (const plugin of plugins.loaded.filter(({ rules }) => rules.length > 0)) {
    const facts = factsWithin(plugin.from.folder, input, diff, testSide);
    if (facts.changes.length === 0) continue;
    const { askPlugin } = await import('@oguard/plugins');
    const found = await askPlugin(plugin, place, 'rules', { facts }).catch((error: unknown) => {
      unapplied.push(pluginFailure(plugin, error));
    });
    const counts = new Map<string, number>();
    for (const [rule, findings] of Object.entries(found ?? {}))
      for (const { file, line, message, evidence = `Found by the plugin ${plugin.id}`, ...own } of findings) {
        const what = `${rule} ${file} ${message} ${evidence}`;
        const count = (counts.get(what) ?? 0) + 1;
        counts.set(what, count);
        const identity = `${what} ${count}`;
        observations.push({ kind: 'plugin', identity, file, line, message, evidence, own: { ...own, rule } });
      }
  }
  return { observations, unapplied };
}
