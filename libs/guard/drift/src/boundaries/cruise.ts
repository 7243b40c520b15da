import { posix } from 'node:path';
import { isRelative } from '@oguard/impact';
import type { CruiseRequest, Mode } from '@oguard/model';
import { baseName, folderOf, isCode, isFixture, isInside, unique } from '@oguard/util';
import type { Diff } from '../diff.ts';
import { manifestField } from '../settings/commands.ts';
import type { ImportChanges } from './imports.ts';

export const isCruiserConfig = (path: string): boolean =>
  /^\.?dependency-cruiser\.([cm]?js|json)$/.test(baseName(path)) && !isFixture(path);

/** What to ask dependency-cruiser. It takes a second to load, so it is asked only what the index cannot rule out. */
export function cruisesFor(diff: Diff, { files }: ImportChanges, mode: Mode): CruiseRequest[] {
  const { graph } = diff.analysis;
  // The index counts every import, of types too, so a file that is on no cycle here is on none.
  const suspects = files.filter((file) => !isFixture(file) && graph.dependantsOf([file]).has(file));
  const around = suspects.length > 0 ? [...graph.dependantsOf(suspects)] : [];
  const mapped = around.flatMap((file) =>
    (graph.modules.get(file)?.links ?? []).filter((link) => !isRelative(link.specifier) && link.files.length > 0),
  );
  const targets = (specifier: string): string[] =>
    unique(mapped.filter((link) => link.specifier === specifier).map((link) => link.files.at(-1)!));
  const aliases = unique(mapped.map(({ specifier }) => specifier)).flatMap((specifier) =>
    targets(specifier).length === 1 ? [[specifier, targets(specifier)[0]!] as const] : [],
  );
  const cycles: CruiseRequest[] =
    suspects.length > 0
      ? [
          {
            name: 'cycles',
            cwd: '.',
            files: suspects,
            aliases: Object.fromEntries(aliases),
            reason: 'their imports changed, and lead back to them',
          },
        ]
      : [];

  const rules = [...diff.tree.files.keys()].filter(isCruiserConfig).flatMap((config): CruiseRequest[] => {
    const cwd = folderOf(config);
    const scripts = Object.values(
      (manifestField(diff.now(posix.join(cwd, 'package.json')), 'scripts') ?? {}) as Record<string, string>,
    );
    const words = scripts.flatMap((line) => /\b(?:depcruise|dependency-cruiser?)\s([^&|;]*)/.exec(line)?.[1]!.split(/\s+/) ?? []);
    const code = [...diff.tree.files.keys()].filter((path) => isCode(path) && isInside(path, cwd) && path !== config);
    // The repository's rules are for the folders that it cruises itself.
    const named = unique(words.map((word) => posix.join(cwd, word))).filter(
      (root) => root !== config && code.some((path) => isInside(path, root)),
    );
    const roots = named.length > 0 && words.some((word) => word !== '') ? named : [cwd];
    const within = (path: string): boolean => roots.some((root) => isInside(path, root));
    const changed = files.filter(within);
    const reshaped = diff.work.some(
      ({ path, status }) =>
        path === config || baseName(path) === 'package.json' || (status === 'deleted' && isCode(path) && within(path)),
    );
    if (mode === 'fast')
      return changed.length > 0 ? [{ name: config, config, cwd, files: changed, reason: 'their imports changed' }] : [];
    const whole = unique(code.filter(within).map((path) => posix.join(cwd, posix.relative(cwd, path).split('/')[0]!)));
    return changed.length > 0 || reshaped
      ? [
          {
            name: config,
            config,
            cwd,
            files: roots.includes(cwd) ? whole : roots,
            whole: true,
            reason: 'imports, files or its rules changed',
          },
        ]
      : [];
  });
  return [...cycles, ...rules];
}
