import { basename, relative, resolve } from 'node:path';
import { shellJoin } from '@oguard/model';
import { launchedByFd, launchedByFind } from '../disk/find.ts';
import { nearestPackage, workspacePackages, type Package } from '../disk/packages.ts';
import type { Scene } from '../scene.ts';
import type { Call, Launch } from '../syntax/call.ts';
import { from, hasHole } from '../syntax/holes.ts';
import { matcher } from '../syntax/patterns.ts';
import { namesProgram, programLaunch, requestOf, type Request } from './runners.ts';

/** Run all day and harmless by convention, so not worth reading a manifest for. */
const EVERYDAY = /^(t|test|build|lint|typecheck|check|dev|start|format|vitest|jest|tsc|eslint|prettier)$/;

/** What a call runs, where that is written somewhere other than in its words. */
export function launchedFromDisk(call: Call, scene: Scene): Launch[] | undefined {
  if (call.program === 'find') return launchedByFind(call, scene);
  if (call.program === 'fd' || call.program === 'fdfind') return launchedByFd(call, scene);
  if (call.elsewhere) return undefined;
  if (/^(run-s|run-p|npm-run-all)$/.test(call.program))
    return call.args.filter((arg) => !arg.startsWith('-')).map((name) => ({ words: ['npm', 'run', name] }));
  const request = requestOf(call);
  return request ? launchedInPackages(request, call, scene) : writtenScript(call, scene);
}

function writtenScript({ program, path, args, cwd }: Call, { written }: Scene): Launch[] | undefined {
  const parameters = /^((ba|z|da)?sh|source|\.)$/.test(program) ? args : path.includes('/') ? [path, ...args] : [];
  const key = parameters[0] && written.size > 0 ? resolve(cwd, parameters[0]) : '';
  const script = written.get(key);
  return script === undefined || /^#!(?!.*sh\b)/.test(script) ? undefined : [{ script, parameters, key }];
}

function launchedInPackages(request: Request, call: Call, scene: Scene): Launch[] | undefined {
  const { kind, words, filters } = request;
  if (EVERYDAY.test(words[0] ?? '')) return undefined;
  const cwd = from(call.cwd, request.folder ?? '.');
  const packages = (): Package[] | undefined => {
    const [folder = cwd] = scene.holes.fill(cwd);
    if (hasHole(folder)) return undefined;
    const top = scene.place.root ?? folder;
    if (filters.length === 0) return nearestPackage(resolve(folder));
    const chosen = workspacePackages(top).filter((each) => filters.some((filter) => selects(filter, each, top)));
    return chosen.length > 0 ? chosen : undefined;
  };
  const scripts = kind === 'program' ? [] : (packages() ?? []).flatMap((each) => scriptLaunches(each, words));
  if (scripts.length > 0) return scripts;
  if (!namesProgram(request)) return undefined;
  const folders = filters.length === 0 ? cwd : scene.holes.add('a package', () => packages()?.map(({ folder }) => folder));
  return [programLaunch(request, folders)];
}

function selects(filter: string, { name, folder }: Package, top: string): boolean {
  // Exclusions, dependants and changed packages are all taken to mean every package.
  if (/^!|\.\.\.|\[/.test(filter)) return true;
  const pattern = matcher(filter.replace(/^\{?(\.\/)?|\/?\}?$/g, ''));
  return [name, basename(name), relative(top, folder)].some((each) => pattern.test(each));
}

function scriptLaunches({ folder, scripts }: Package, [name = '', ...args]: string[]): Launch[] {
  const names = Object.keys(scripts).filter((each) => matcher(name).test(each));
  const extra = shellJoin(args.filter((arg) => arg !== '--'));
  return names.flatMap((main) =>
    [`pre${main}`, main, `post${main}`].flatMap((each) => {
      const script = scripts[each];
      if (typeof script !== 'string') return [];
      return [{ script: each === main ? `${script} ${extra}` : script, cwd: folder, key: `${folder} ${each}` }];
    }),
  );
}
