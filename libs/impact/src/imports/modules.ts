import { baseName, isCode, type Tree } from '@oguard/model';
import type { Store } from '@oguard/store';
import { buildId, digest, type Trees } from '@oguard/system';
import { scanFile, type Import, type Scan } from '../syntax/scan.ts';
import type { Resolver, Target } from './resolver.ts';

export type Link = Import & Target;

export interface Module extends Omit<Scan, 'imports'> {
  links: Link[];
}

interface Row {
  scan: Scan;
  /** The set of files and the configuration under which the imports were resolved. */
  layout: string;
  targets: Target[];
}

const BATCH = 200;

/** An ignored file or a package can appear without the tree changing. */
const isSettled = (target: Target): boolean => !target.unresolved && !target.missing;

/** The imports of every code file. A file is parsed again only when its content changed, and resolved again when the layout did. */
export function loadModules(tree: Tree, trees: Trees, store: Store, resolver: Resolver, installed: string): Map<string, Module> {
  const configures = (path: string): boolean => /^(package|project|[tj]sconfig.*)\.json$/.test(baseName(path));
  const layout = digest(
    installed,
    [...tree.files].map(([path, blob]) => (configures(path) ? `${path} ${blob}` : path)),
  ).slice(0, 12);
  const stampOf = (path: string): string => `${buildId()} ${tree.files.get(path)}`;
  const rows = new Map<string, Row>();
  const dropped: string[] = [];
  for (const { name, stamp, value } of store.memos.all('modules')) {
    if (!tree.files.has(name)) dropped.push(name);
    else if (stamp === stampOf(name)) rows.set(name, value as Row);
  }

  const paths = [...tree.files.keys()].filter(isCode);
  const unseen = paths.filter((path) => !rows.has(path));
  for (let start = 0; start < unseen.length; start += BATCH) {
    const batch = unseen.slice(start, start + BATCH);
    const texts = trees.readBlobs(batch.map((path) => tree.files.get(path)!));
    batch.forEach((path, index) => rows.set(path, { scan: scanFile(path, texts[index]!), layout: '', targets: [] }));
  }

  const modules = new Map<string, Module>();
  const updated: { name: string; stamp: string; value: Row }[] = [];
  for (const path of paths) {
    const row = rows.get(path)!;
    const { imports, ...facts } = row.scan;
    const targets = imports.map((entry, index) =>
      row.layout === layout && isSettled(row.targets[index]!) ? row.targets[index]! : resolver.resolve(path, entry),
    );
    if (row.layout !== layout) updated.push({ name: path, stamp: stampOf(path), value: { scan: row.scan, layout, targets } });
    modules.set(path, { ...facts, links: imports.map((entry, index) => Object.assign(targets[index]!, entry)) });
  }
  store.memos.putAll('modules', updated, dropped);
  return modules;
}
