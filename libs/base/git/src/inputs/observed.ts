// Turns the observer's log into the inputs of each test file, and of their runner.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { InputKind, Observed, UsedFiles } from '@oguard/model';
import { assetsDir, ORDERS, parseJson, pathWithin, readText, requireFlag, type Entry, type Orders } from '@oguard/os';
import { memoize, inputName } from '@oguard/util';
import { isCache, stampFiles, stampPackages } from './stamps.ts';

/** The variables that make a command's Node processes log the files that they use. `env` is what it has without them. */
export function observerEnvironment(orders: Orders, env: NodeJS.ProcessEnv): Record<string, string> {
  const flag = requireFlag(join(assetsDir(), 'observer.cjs'));
  return { [ORDERS]: JSON.stringify(orders), NODE_OPTIONS: `${flag} ${(env.NODE_OPTIONS ?? '').replace(flag, '')}`.trim() };
}

/** A process that was killed may have left half a line. */
export const readLog = <Line = Entry>(log: string): Line[] =>
  [...new Set((readText(log) ?? '').split('\n'))].flatMap((line) => {
    const entry = parseJson(line) as Line | undefined;
    return entry ? [entry] : [];
  });

interface Usage {
  inputs: Set<string>;
  /** Files that it replaced before it read them. */
  outputs: Set<string>;
  unseen?: string | undefined;
}

const KINDS_OF_FILE: InputKind[] = ['load', 'read', 'probe'];
/** `/dev/shm` holds ordinary files. */
const SYSTEM_FOLDERS = /^\/(proc|sys|dev(?!\/shm\/))\//;
/** The guard of a copy reads and writes these in each process. They go with that copy. */
const COPY_ORDERS = /\/oguard-[^/]*\.orders\.jsonl?$/;

/**
 * `startedAt` is when the command began. A file that changed since, and not by the command, matches no later stamp.
 * Modules among the `known` files get no stamp. With `sharesModules`, what one test file used may have been kept for the others.
 */
export function readObserved(
  entries: Entry[],
  root: string,
  startedAt: number,
  known: string[] = [],
  sharesModules = false,
): Observed {
  const usageOf = memoize((_test: string | undefined): Usage => ({ inputs: new Set(), outputs: new Set() }));
  const runner = usageOf(undefined);
  const [tests, packages, written] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const lastWriters = new Map<string, string | undefined>();
  const placesOf = memoize((path: string) => placesIn(root, path));
  const workspacePathOf = linkedPackages(root);
  const runsTests = entries.some(([, , test]) => test !== undefined);
  // A runner follows a link before it loads a module. So code that is read through the link may be wanted for its text.
  const isReadAsText = (path: string): boolean => runsTests && /(?<!\.d)\.[cm]?[jt]sx?$/.test(path);

  for (const [access, path, test] of entries) {
    const usage = usageOf(test);
    if (test !== undefined) tests.add(test);
    const add = (kind: InputKind, full: string): void => {
      if (usage.outputs.has(full) || runner.outputs.has(full)) return;
      // What that file holds next time is up to all the code that the other test runs.
      const isHandedOn = test !== undefined && (lastWriters.get(full) ?? test) !== test && /^(read|load)$/.test(kind);
      if (isHandedOn && placesOf(full).length > 0) usage.unseen ??= 'it reads a file that another test file wrote';
      for (const place of placesOf(full)) usage.inputs.add(inputName(place === '.git' ? 'history' : kind, place));
    };
    if (access === 'unseen') usage.unseen ??= path;
    else if (access === 'follows') {
      for (const input of usageOf(path).inputs) usage.inputs.add(input);
      usage.unseen ??= usageOf(path).unseen;
    } else if (access === 'write' || access === 'alter') {
      if (access === 'write') usage.outputs.add(path);
      written.add(path);
      lastWriters.set(path, test);
    } else if (access !== 'package') add(access, path);
    else if (workspacePathOf(path)) add(isReadAsText(path) ? 'read' : 'load', workspacePathOf(path)!);
    else if (!isCache(path.slice(path.lastIndexOf('node_modules') + 'node_modules'.length))) packages.add(path);
  }

  // The runner reads each module on behalf of the tests that load it.
  for (const test of tests) for (const input of usageOf(test).inputs) if (input.startsWith('load ')) runner.inputs.delete(input);
  if (sharesModules) {
    const ofOneTest = new Set([
      ...known.map((path) => inputName('load', path)),
      ...[...written].flatMap((path) => placesOf(path).flatMap((place) => KINDS_OF_FILE.map((kind) => inputName(kind, place)))),
    ]);
    for (const test of tests) for (const input of usageOf(test).inputs) if (!ofOneTest.has(input)) runner.inputs.add(input);
  }
  const used = ({ inputs, unseen }: Usage): UsedFiles => ({ inputs: [...inputs], unseen });
  const all = new Set([runner, ...Array.from(tests, usageOf)].flatMap(({ inputs }) => [...inputs]));
  for (const path of known) all.delete(inputName('load', path));
  const installed = [...packages].filter((path) => !written.has(path) && !path.includes('/.oguard/state/')).toSorted();
  return {
    runner: used(runner),
    tests: Object.fromEntries(Array.from(tests, (test) => [pathWithin(root, test) ?? test, used(usageOf(test))])),
    stamps: stampFiles(root, all, { startedAt, written }),
    packages: { paths: installed, stamp: stampPackages(installed) },
  };
}

/** A path from the root, or an absolute one outside it. A link stands for its target as well. */
function placesIn(root: string, path: string): string[] {
  const real = existsSync(path) ? realpathSync(path) : path;
  return [...new Set([path, real])].flatMap((each) => {
    const inner = pathWithin(root, each);
    if (inner === undefined)
      return SYSTEM_FOLDERS.test(each) || COPY_ORDERS.test(each) || pathWithin(assetsDir(), each) || isCache(each) ? [] : each;
    if (/^\.git(\/|$)/.test(inner)) return '.git';
    return inner.startsWith('.oguard/state') || isCache(inner) ? [] : inner;
  });
}

/** Finds the real path of a file that was read through a link from `node_modules` to one of the workspace's packages. */
function linkedPackages(root: string): (path: string) => string | undefined {
  const targetOf = memoize((folder: string) => {
    const real = existsSync(folder) ? realpathSync(folder) : folder;
    return pathWithin(root, real)?.includes('node_modules') === false ? real : undefined;
  });
  return (path) => {
    const folder = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
    const target = folder && targetOf(folder);
    return target && target + path.slice(folder.length);
  };
}
