import { JavaScriptAdapter, withUntestedToolsWhole, type AdapterSetting, type JavaScriptDiscovery } from '@oguard/javascript';
import type { RepositoryModel, Workspace } from '@oguard/model';
import { folderLookup, matcher, unique } from '@oguard/util';
import { join } from './join.ts';
import { discoverOthers, type Found, type OthersSetting } from './others.ts';

/** The units that each adapter finds, as one graph. */
export function openWorkspace(setting: AdapterSetting & OthersSetting): Workspace {
  const javascript = new JavaScriptAdapter(setting);
  let found: Found[] | undefined;
  let own: JavaScriptDiscovery;
  let joined: RepositoryModel;
  return {
    async discover() {
      own = await javascript.discover();
      found ??= await discoverOthers(setting);
      return (joined = withUntestedToolsWhole(setting.dir, join(own, found, setting)));
    },
    async affectedUnits(paths) {
      if (found!.length === 0) return javascript.affectedUnits(paths);
      const ownerOf = folderLookup(joined.projects.map(({ root, name }) => [root, name]));
      const known = new Set(own.units.map(({ name }) => name));
      // An Nx target may name any file as an input.
      const asked = own.usesNx ? paths : paths.filter((path) => known.has(ownerOf(path)!));
      const readers = joined.projects.filter(({ commands }) =>
        commands.some(({ provided, inputs }) => provided && paths.some(matcher(inputs.globs))),
      );
      return unique([
        ...paths.map((path) => ownerOf(path)!),
        ...readers.map(({ name }) => name),
        ...(await javascript.affectedUnits(asked)),
      ]);
    },
    noteCrossImports: (digest) => javascript.noteCrossImports(digest),
    lockfileImpact: (path, baseline) => javascript.lockfileImpact(path, baseline),
    installed: (project) => javascript.installed(project),
    howToInstall: (project) => javascript.howToInstall(project),
    obstacleTo: (command, project, missing) => (command.provided ? undefined : javascript.obstacleTo(command, project, missing)),
  };
}
