// Decides what to ask dependency-cruiser. It takes a second to load, so it is asked only what the import index cannot rule out.
import { posix } from 'node:path';
import { isCruiserConfig, isRelative, type Link } from '@oguard/impact';
import { amdNamesIn } from '@oguard/javascript';
import type { CruiseRequest, Mode } from '@oguard/model';
import { baseName, folderOf, isCode, isFixture, isInside, unique } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { manifestField } from '../settings/commands.ts';
import type { ImportChanges } from './imports.ts';

export function cruisesFor(diff: Diff, imports: ImportChanges, mode: Mode): CruiseRequest[] {
  const configs = [...diff.tree.files.keys()].filter(isCruiserConfig);
  return [
    cruiseForCycles(diff, imports.files),
    cruiseBeyondIndex(diff, imports),
    ...configs.map((config) => cruiseByRules(diff, config, imports.files, mode)),
  ].filter((request) => request !== undefined);
}

function cruiseForCycles({ analysis: { graph } }: Diff, files: string[]): CruiseRequest | undefined {
  // The index counts every import, of types too, so a file that is on no cycle here is on none.
  const suspects = files.filter((file) => !isFixture(file) && graph.dependantsOf([file]).has(file));
  if (suspects.length === 0) return undefined;
  // dependency-cruiser is told where the index found each alias to lead, unless that is more than one place.
  const mapped = [...graph.dependantsOf(suspects)].flatMap((file) =>
    (graph.modules.get(file)?.links ?? []).filter((link) => !isRelative(link.specifier) && link.files.length > 0),
  );
  const aliases = unique(mapped.map(({ specifier }) => specifier)).flatMap((specifier) => {
    const targets = unique(mapped.filter((link) => link.specifier === specifier).map((link) => link.files.at(-1)!));
    return targets.length === 1 ? [[specifier, targets[0]!] as const] : [];
  });
  return {
    name: 'cycles',
    cwd: '.',
    files: suspects,
    aliases: Object.fromEntries(aliases),
    reason: 'their imports changed, and lead back to them',
  };
}

/** It leads into an installed package without naming one, by a path or through the manifest's `imports`. */
function hidesPackage({ specifier, files, output, ignored, unresolved }: Link): boolean {
  const isIndirect = specifier.startsWith('#') || (isRelative(specifier) && specifier.includes('node_modules/'));
  return isIndirect && files.length === 0 && !output && !ignored && !unresolved;
}

/** Only paths, as any other name means what the loader's configuration says. */
const amdImportsIn = (text = ''): string[] =>
  amdNamesIn(text)
    .map(({ specifier }) => specifier)
    .filter(isRelative);

/** For files that gain an import which the index does not read, or does not trace to a package. */
function cruiseBeyondIndex(diff: Diff, { added }: ImportChanges): CruiseRequest | undefined {
  const withAmd = diff.work.filter((change) => {
    if (!/\.c?js$/.test(change.path) || change.cosmetic || change.syntaxError) return false;
    const now = amdImportsIn(diff.now(change.path));
    const had = now.length > 0 ? amdImportsIn(diff.before(oldPathOf(change))) : [];
    return now.some((specifier) => !had.includes(specifier));
  });
  const files = unique([
    ...added.filter(({ link }) => hidesPackage(link)).map(({ file }) => file),
    ...withAmd.map(({ path }) => path),
  ]).filter((file) => !isFixture(file));
  if (files.length === 0) return undefined;
  return { name: 'imports', cwd: '.', beyondIndex: true, files, reason: 'they gained imports that the index cannot follow' };
}

/** A repository's rules are for the folders that its own scripts cruise, or else for all below the config. */
function governedFolders(diff: Diff, config: string, code: string[]): string[] {
  const cwd = folderOf(config);
  const scripts = (manifestField(diff.now(posix.join(cwd, 'package.json')), 'scripts') ?? {}) as Record<string, string>;
  const words = Object.values(scripts).flatMap(
    (line) => /\b(?:depcruise|dependency-cruiser?)\s([^&|;]*)/.exec(line)?.[1]!.split(/\s+/) ?? [],
  );
  const named = unique(words.map((word) => posix.join(cwd, word))).filter(
    (root) => root !== config && code.some((path) => isInside(path, root)),
  );
  return named.length > 0 && words.some((word) => word !== '') ? named : [cwd];
}

function cruiseByRules(diff: Diff, config: string, files: string[], mode: Mode): CruiseRequest | undefined {
  const cwd = folderOf(config);
  const code = [...diff.tree.files.keys()].filter((path) => isCode(path) && isInside(path, cwd) && path !== config);
  const roots = governedFolders(diff, config, code);
  const isGoverned = (path: string): boolean => roots.some((root) => isInside(path, root));
  const changed = files.filter(isGoverned);
  const request = { name: config, config, cwd };
  if (mode === 'fast') return changed.length > 0 ? { ...request, files: changed, reason: 'their imports changed' } : undefined;

  const isReshaped = diff.work.some(
    ({ path, status }) =>
      path === config || baseName(path) === 'package.json' || (status === 'deleted' && isCode(path) && isGoverned(path)),
  );
  if (changed.length === 0 && !isReshaped) return undefined;
  const topmost = unique(code.filter(isGoverned).map((path) => posix.join(cwd, posix.relative(cwd, path).split('/')[0]!)));
  return { ...request, files: roots.includes(cwd) ? topmost : roots, whole: true, reason: 'imports, files or its rules changed' };
}
