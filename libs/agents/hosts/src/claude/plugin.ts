// Whether the guard's Claude Code plugin is at work here, for `doctor`.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readJson } from '@oguard/os';
import type { Plugin, Site } from '../install/installer.ts';
import { launchFor, packageOf } from '../install/launch.ts';
import type { Place } from '../install/place.ts';
import { objectAt, optionalText, type Fields } from '../protocol/fields.ts';

const ID = 'oguard@oguard';

const fieldsIn = (path: string): Fields => (readJson(path) ?? {}) as Fields;

/** `sites` are the settings files in order of precedence, with the user's last. */
export function pluginIn(sites: Site[], place: Place): Plugin | undefined {
  const switches = sites.map(({ path }) => ({ path, isOn: objectAt(fieldsIn(path), 'enabledPlugins')[ID] }));
  const deciding = switches.find(({ isOn }) => isOn !== undefined);
  const folder = process.env.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(dirname(sites.at(-1)!.path), 'plugins');
  // A team's settings may turn on a plugin that this user has not installed.
  if (deciding?.isOn !== true || !(ID in objectAt(fieldsIn(join(folder, 'installed_plugins.json')), 'plugins'))) return undefined;

  // This follows the search in claude-plugin/scripts/oguard.sh.
  const marketplace = optionalText(objectAt(fieldsIn(join(folder, 'known_marketplaces.json')), 'oguard'), 'installLocation');
  const own = marketplace !== undefined && existsSync(join(marketplace, 'dist/cli.cjs')) ? marketplace : undefined;
  return { path: deciding.path, home: packageOf(launchFor('shared', undefined, place), 'cli.cjs', place) ?? own };
}
