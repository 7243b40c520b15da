// The plugins that the policy names. Nothing of theirs is loaded where it names none.
import { provisionsOf } from '@oguard/contract';
import type { Diff } from '@oguard/drift';
import type { ChangeFacts, Observation, Obstacle, Provision, Tree } from '@oguard/model';
import { buildId } from '@oguard/os';
import type { PlanInput, PolicyPlugin } from '@oguard/planner';
import type { PluginEdit } from '@oguard/plugins';
import { clip, isInside, listed, messageOf } from '@oguard/util';
import { BUILT_IN_RULES } from '@oguard/verdict';
import type { Repository } from '../repository.ts';

export interface Plugins {
  loaded: PolicyPlugin[];
  failed: Obstacle[];
  edits: (PluginEdit & { id: string })[];
}

interface Sides {
  /** Where the tree under judgement is on disk. */
  dir: string;
  subject: Tree;
  baseline: Tree;
  isApproved(this: void, identity: string): boolean;
  isTakenIn(this: void, path: string): boolean;
}

const identityOf = (id: string, { stamp }: PluginEdit): string => `plugin ${id} ${stamp}`;

const obstacleOf = ({ id, from: { file, line } }: Pick<Provision, 'id' | 'from'>, error: unknown): Obstacle => ({
  reason: `The plugin ${id} failed: ${clip(messageOf(error), 240)}`,
  nextAction: 'Mend or install the plugin, or ask a person to take it out of the policy.',
  file,
  line,
});

/** A plugin's code is policy. Until a person approves an edit to it, the baseline's version is what runs. */
export async function loadPlugins({ root, store, trees }: Repository, provisions: Provision[], sides: Sides): Promise<Plugins> {
  const plugins: Plugins = { loaded: [], failed: [], edits: [] };
  const place = { dir: sides.dir, home: root };
  for (const { id, from } of provisionsOf(provisions, 'plugin')) {
    const { describePlugin, editOf } = await import('@oguard/plugins');
    try {
      const found = editOf(id, place, trees, sides.baseline, sides.subject);
      const edit = found?.changed.every(sides.isTakenIn) ? undefined : found;
      if (edit) plugins.edits.push({ ...edit, id });
      const described = await describePlugin(
        id,
        place,
        {
          get: (stamp) => store.memos.get('plugins', id, buildId() + stamp) as never,
          put: (stamp, declaration) => store.memos.put('plugins', id, buildId() + stamp, declaration),
        },
        edit && !sides.isApproved(identityOf(id, edit)) ? edit.before : undefined,
      );
      if (described.rules.some((rule) => BUILT_IN_RULES.has(rule)))
        throw new Error('its default export.rules must be named unlike any built-in rule');
      plugins.loaded.push({ ...described, from });
    } catch (error) {
      plugins.failed.push(obstacleOf({ id, from }, error));
    }
  }
  return plugins;
}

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
      identity: identityOf(edit.id, edit),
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
    const found = await askPlugin(plugin, place, 'rules', { facts }).catch(
      (error: unknown) => void unapplied.push(obstacleOf(plugin, error)),
    );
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
