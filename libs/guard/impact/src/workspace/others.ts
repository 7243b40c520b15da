// Asks the adapters of the other languages, and those of plugins, for their units.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { siteAt } from '@oguard/common';
import type { Trees } from '@oguard/git';
import type { Discovery, Tree, Unit } from '@oguard/model';
import { buildId, isReadable, makeTemporaryDir, noteRead, readText, removeDir } from '@oguard/os';
import type { DescribedPlugin } from '@oguard/plugins';
import { LANGUAGES } from '@oguard/registry';
import type { Memos } from '@oguard/store';
import { digest, isGuardFile, languageOf, messageOf, type Language } from '@oguard/util';

export interface OthersSetting {
  dir: string;
  tree: Tree;
  trees: Trees;
  memos: Memos;
  plugins: DescribedPlugin[];
}

export interface Found extends Discovery {
  language?: Language;
  plugin?: DescribedPlugin;
}

/** With what the adapter looked at, so that it is asked again only when one of those answers would differ. */
interface Remembered extends Discovery {
  read: [path: string, blob: string | null][];
  had: [path: string, exists: boolean][];
  onDisk: [path: string, digest: string][];
}

const TIMEOUT_MS = 60_000;

export async function discoverOthers(setting: OthersSetting): Promise<Found[]> {
  const present = new Set<Language | undefined>();
  for (const path of setting.tree.files.keys()) if (!path.endsWith('.ts')) present.add(languageOf(path));
  const found = await Promise.all([
    ...(Object.keys(LANGUAGES) as Language[])
      .filter((language) => present.has(language))
      .map((language) => ofLanguage(language, setting)),
    ...setting.plugins.filter(({ hasAdapter }) => hasAdapter).map((plugin) => ofPlugin(plugin, setting)),
  ]);
  return found.filter(({ units, problem }) => units.length > 0 || problem);
}

async function ofLanguage(language: Language, { dir, tree, trees, memos }: OthersSetting): Promise<Found> {
  const { tools } = LANGUAGES[language];
  const files = [...tree.files.keys()].filter((path) => tools.shownToAdapter.test(path));
  const has = (path: string): boolean => existsSync(noteRead(resolve(trees.root, path)));
  const textOf = (path: string): string | undefined =>
    has(path) && isReadable(resolve(trees.root, path)) ? readText(resolve(trees.root, path)) : undefined;
  const stamp = digest(buildId(), files, ...tools.variables.map((name) => process.env[name]));
  const known = memos.get('units', language, stamp) as Remembered | undefined;
  if (
    known?.read.every(([path, blob]) => (tree.files.get(path) ?? null) === blob) &&
    known.had.every(([path, exists]) => has(path) === exists) &&
    known.onDisk.every(([path, content]) => digest(textOf(path)) === content)
  )
    return { language, units: known.units };

  const { adapter } = await tools.load();
  const [read, had] = [new Map<string, string | null>(), new Map<string, boolean>()];
  const onDisk = new Map<string, string>();
  const scratch = makeTemporaryDir(trees.root);
  try {
    const { units, provisional, problem } = await adapter.discover({
      ...siteAt({ dir, home: trees.root, scratch }, TIMEOUT_MS),
      files,
      read(path) {
        read.set(path, tree.files.get(path) ?? null);
        return trees.read(tree.id, path);
      },
      has(path) {
        const exists = has(path);
        had.set(path, exists);
        return exists;
      },
      readOnDisk(path) {
        const text = textOf(path);
        onDisk.set(path, digest(text));
        return text;
      },
    });
    if (!provisional && !problem)
      memos.put('units', language, stamp, { units, read: [...read], had: [...had], onDisk: [...onDisk] } satisfies Remembered);
    // A command is part of its key, and must not differ for having been stored.
    return { language, problem, units: JSON.parse(JSON.stringify(units)) as Unit[] };
  } finally {
    removeDir(scratch);
  }
}

/** Nothing says what a plugin's adapter reads or runs, so it is asked every time. */
async function ofPlugin(plugin: DescribedPlugin, { dir, tree, trees }: OthersSetting): Promise<Found> {
  const { askPlugin } = await import('@oguard/plugins');
  try {
    const files = [...tree.files.keys()].filter((path) => !isGuardFile(path));
    return { plugin, ...(await askPlugin(plugin, { dir, home: trees.root }, 'discover', { files })) };
  } catch (error) {
    const reason = `The adapter of the plugin ${plugin.id} failed: ${messageOf(error)}`;
    return { plugin, units: [], problem: { reason, nextAction: 'Mend the plugin.', file: plugin.files?.[0] } };
  }
}
