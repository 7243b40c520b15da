// Loads the plugins that the policy names. Where it names none, the plugin host is not loaded either.
import { provisionsOf } from '@oguard/contract';
import type { Obstacle, Provision, Tree } from '@oguard/model';
import { buildId } from '@oguard/os';
import type { PolicyPlugin } from '@oguard/planner';
import type { PluginEdit } from '@oguard/plugins';
import type { Repository } from '@oguard/store';
import { clip, messageOf } from '@oguard/util';
import { refuseBuiltInNames } from './rule-names.ts';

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

export const identityOfEdit = (id: string, { stamp }: PluginEdit): string => `plugin ${id} ${stamp}`;

export const pluginFailure = ({ id, from: { file, line } }: Pick<Provision, 'id' | 'from'>, error: unknown): Obstacle => ({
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
        edit && !sides.isApproved(identityOfEdit(id, edit)) ? edit.before : undefined,
      );
      refuseBuiltInNames(described.rules);
      plugins.loaded.push({ ...described, from });
    } catch (error) {
      plugins.failed.push(pluginFailure({ id, from }, error));
    }
  }
  return plugins;
}
