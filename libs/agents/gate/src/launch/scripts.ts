import { basename, relative, resolve } from 'node:path';
import {
  from,
  hasHole,
  matcher,
  namesProgram,
  Options,
  programLaunch,
  requestOf,
  type Call,
  type Launch,
  type Request,
} from '@oguard/shell';
import { shellJoin } from '@oguard/util';
import type { ShellContext } from '../context.ts';
import { launchedByFd, launchedByFind } from '../disk/find.ts';
import { nearestPackage, workspacePackages, type Package } from '../disk/packages.ts';
import { launchedByRecipes } from './recipes.ts';

/** Run all day and harmless by convention, so not worth reading a manifest for. */
const EVERYDAY = [
  't',
  'test',
  'build',
  'lint',
  'typecheck',
  'check',
  'dev',
  'start',
  'format',
  'vitest',
  'jest',
  'tsc',
  'eslint',
  'prettier',
];

/** Scripts that a tool's makers wrote. */
const NOT_OURS = /(^|\/)(node_modules\/|\.?venv\/|(gradlew|mvnw)$)/;

/** What a call runs, where that is written somewhere other than in its words. */
export function launchedFromDisk(call: Call, context: ShellContext): Launch[] | undefined {
  if (call.program === 'find') return launchedByFind(call, context);
  if (call.program === 'fd' || call.program === 'fdfind') return launchedByFd(call, context);
  if (call.elsewhere) return undefined;
  if (/^(run-s|run-p|npm-run-all)$/.test(call.program))
    return call.args.filter((arg) => !arg.startsWith('-')).map((name) => ({ words: ['npm', 'run', name] }));
  const request = requestOf(call);
  if (request) return launchedInPackages(request, call, context);
  return writtenScript(call, context) ?? (context.place.step && (scriptFile(call, context) ?? launchedByRecipes(call, context)));
}

function writtenScript({ program, path, args, cwd }: Call, { written }: ShellContext): Launch[] | undefined {
  const parameters = /^((ba|z|da)?sh|source|\.)$/.test(program) ? args : path.includes('/') ? [path, ...args] : [];
  const key = parameters[0] && written.size > 0 ? resolve(cwd, parameters[0]) : '';
  const script = written.get(key);
  return script === undefined || /^#!(?!.*sh\b)/.test(script) ? undefined : [{ script, parameters, key }];
}

function scriptFile({ program, path, args, cwd }: Call, context: ShellContext): Launch[] | undefined {
  const byShell = /^((ba|z|da)?sh|source|\.)$/.test(program);
  const options = new Options(args, '-o -O', true);
  const parameters = byShell ? (options.has('-c -n -s') ? [] : options.operands) : path.includes('/') ? [path, ...args] : [];
  if (parameters[0] === undefined || NOT_OURS.test(parameters[0])) return undefined;
  const [written = ''] = context.holes.fill(from(cwd, parameters[0]));
  const file = resolve(written);
  const script = hasHole(written) ? undefined : context.read(file);
  if (script === undefined || !(byShell || /^#!.*sh\b/.test(script) || file.endsWith('.sh'))) return undefined;
  return [{ script, parameters, key: file, file, sameShell: /^(source|\.)$/.test(program) }];
}

function launchedInPackages(request: Request, call: Call, context: ShellContext): Launch[] | undefined {
  const { kind, words, filters } = request;
  if (!context.place.step && EVERYDAY.includes(words[0] ?? '') && !context.place.hasWaitingStep?.()) return undefined;
  const cwd = from(call.cwd, request.folder ?? '.');
  const packages = (): Package[] | undefined => {
    const [folder = cwd] = context.holes.fill(cwd);
    if (hasHole(folder)) return undefined;
    const top = context.place.root ?? folder;
    if (filters.length === 0) return nearestPackage(resolve(folder), context.read);
    const chosen = workspacePackages(top, context.read).filter((each) => filters.some((filter) => selects(filter, each, top)));
    return chosen.length > 0 ? chosen : undefined;
  };
  const scripts = kind === 'program' ? [] : (packages() ?? []).flatMap((each) => scriptLaunches(each, words));
  if (scripts.length > 0) return scripts;
  if (!namesProgram(request)) return undefined;
  const folders = filters.length === 0 ? cwd : context.holes.add('a package', () => packages()?.map(({ folder }) => folder));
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
      return [
        {
          script: each === main ? `${script} ${extra}` : script,
          cwd: folder,
          key: `${folder} ${each}`,
          file: `${folder}/package.json`,
        },
      ];
    }),
  );
}
