// Which changes only a suite that does not run has tests for.
import type { ChangedFile, SideSuite } from '@oguard/model';
import { isCode } from '@oguard/util';
import type { Analysis } from './analysis.ts';

/** Statements that name something without using it. */
const PASSES_ON = /^(import\s[^;]*?from\s|export\s*(\{[^}]*\}|\*))/gm;

/**
 * `tests` are the suite's, and `run` those that run unasked, if the runners could say. Imports show who loads a file.
 * Where both kinds of test do, a changed function counts as tested here if the running tests or what they load name it.
 */
export function testedOnlyBy(
  analysis: Analysis,
  changes: ChangedFile[],
  tests: string[],
  run: ReadonlySet<string> | undefined,
): Pick<SideSuite, 'reaches' | 'alone'> {
  const found: Pick<SideSuite, 'reaches' | 'alone'> = { reaches: [], alone: [] };
  if (tests.length === 0) return found;
  const loadedApart = analysis.walker().from(tests).files;
  const runs = (path: string): boolean => (run ? run.has(path) : analysis.graph.isTestSide(path) && !loadedApart.has(path));
  const reached = changes.filter(({ path, status, runtime }) => loadedApart.has(path) && status !== 'deleted' && runtime);
  const users = [...analysis.dependantsOf(reached.map(({ path }) => path))].filter((path) => analysis.graph.tree.files.has(path));
  const loadedHere = analysis.walker().from(users.filter(runs)).files;

  const words = new Map<string, string[]>();
  const readable = users.filter(isCode);
  for (const [index, text] of analysis.read(readable).entries())
    words.set(readable[index]!, text.replace(PASSES_ON, '').split(/[^\w$]+/));
  const isNamed = (name: string, among: ReadonlyMap<string, unknown>, except: string): boolean =>
    readable.some((path) => path !== except && among.has(path) && words.get(path)!.includes(name));

  for (const change of reached) {
    const { path, symbols } = change;
    found.reaches.push(path);
    const own = words.get(path) ?? [];
    const isHeld = (symbol: string): boolean => {
      const name = symbol.split('.').at(-1)!;
      const isHelper = own.indexOf(name) !== own.lastIndexOf(name) && !isNamed(name, loadedApart, path);
      return isHelper || isNamed(name, loadedHere, path);
    };
    const isTestedHere =
      change.role !== 'source' || (symbols.length > 0 && symbols.every(isHeld) && !changesDecorators(analysis, change));
    if (!loadedHere.has(path) || (isCode(path) && !isTestedHere)) found.alone.push(path);
  }
  return found;
}

/** A decorator, such as a route's, takes effect in the framework, and not where a test calls the method. */
function changesDecorators(analysis: Analysis, { path, from = path }: ChangedFile): boolean {
  const decoratorsIn = (text: string | undefined): string => (text?.match(/(?<=^|[\s(])@[A-Z]\w*(\([^()]*\))?/gm) ?? []).join();
  return decoratorsIn(analysis.readBaseline(from)) !== decoratorsIn(analysis.read([path])[0]);
}
