import { folderLookup, unique, type RepositoryModel, type Workspace } from '@oguard/model';
import { JavaScriptAdapter, type AdapterSetting } from './javascript/adapter.ts';
import { discoverOthers, type Found, type OthersSetting } from './others.ts';

/** The JavaScript projects, joined by the units that other adapters find. */
export function openWorkspace(setting: AdapterSetting & OthersSetting): Workspace {
  const javascript = new JavaScriptAdapter(setting);
  let found: Found[] | undefined;
  let own: RepositoryModel;
  let joined: RepositoryModel;
  return {
    async discover() {
      own = await javascript.discover();
      found ??= await discoverOthers(setting);
      return (joined = found.length === 0 ? own : (await import('./join.ts')).join(own, found, setting));
    },
    async affectedUnits(paths) {
      if (joined === own) return javascript.affectedUnits(paths);
      const ownerOf = folderLookup(joined.projects.map(({ root, name }) => [root, name]));
      const known = new Set(own.projects.map(({ name }) => name));
      // An Nx target may name any file as an input.
      const asked = own.usesNx ? paths : paths.filter((path) => known.has(ownerOf(path)!));
      return unique([...paths.map((path) => ownerOf(path)!), ...(await javascript.affectedUnits(asked))]);
    },
    noteCrossImports: (digest) => javascript.noteCrossImports(digest),
    lockfileImpact: (path, baseline) => javascript.lockfileImpact(path, baseline),
    installed: (project) => javascript.installed(project),
    obstacleTo: (command, project, missing) => (command.provided ? undefined : javascript.obstacleTo(command, project, missing)),
  };
}
