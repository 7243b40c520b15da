import { folderWith, kindOf, namesIn } from './files.ts';

const DEEPEST_PACKAGE = 3;

export interface Package {
  name: string;
  folder: string;
  scripts: Record<string, unknown>;
}

type Read = (path: string) => string | undefined;

function packageAt(folder: string, read: Read): Package[] {
  try {
    const { name, scripts } = JSON.parse(read(`${folder}/package.json`) ?? '') as Partial<Package>;
    return [{ name: typeof name === 'string' ? name : '', folder, scripts: scripts ?? {} }];
  } catch {
    return [];
  }
}

export function nearestPackage(cwd: string, read: Read): Package[] {
  const folder = folderWith('package.json', cwd);
  return folder === undefined ? [] : packageAt(folder, read);
}

/** Found by looking, which serves every package manager alike. */
export function workspacePackages(top: string, read: Read, depth = DEEPEST_PACKAGE): Package[] {
  return namesIn(top)
    .filter((name) => !/^(\.|node_modules$|dist$)/.test(name) && kindOf(`${top}/${name}`) === 'folder')
    .flatMap((name) => {
      const found = packageAt(`${top}/${name}`, read);
      return found.length > 0 || depth === 1 ? found : workspacePackages(`${top}/${name}`, read, depth - 1);
    });
}
