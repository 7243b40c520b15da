import { usedName, type Part } from '@oguard/common';
import type { PlannedCheck } from '@oguard/model';
import { memoize, isCode, isNamedAsTest, languageOf } from '@oguard/util';
import type { Analysis } from '../analysis.ts';
import { partsOf } from './mentions.ts';

/** The lines of a test file whose tests may lead to a symbol. `all` is also the answer where that cannot be told. */
type Leading = NonNullable<Part['lines']>[] | 'all';

/** Tells which tests may run a changed symbol, by following its name through the files that a test imports. */
export class Callers {
  private readonly parts = memoize((path: string) => partsOf(path, this.analysis.read([path])[0] ?? ''));
  private readonly dependants = memoize((path: string) => this.analysis.dependantsOf([path]));
  private readonly known = new Map<string, Leading>();

  constructor(private readonly analysis: Pick<Analysis, 'read' | 'dependantsOf' | 'walker' | 'graph'>) {}

  /** `line` is where the test is declared. Without one, any test of the file will do. */
  mayRun(check: PlannedCheck, line: number | undefined, path: string, symbol: string): boolean {
    const name = `${check.id} ${path} ${symbol}`;
    if (!this.known.has(name)) this.known.set(name, this.leading(check, path, symbol));
    const leading = this.known.get(name)!;
    return leading === 'all' || leading.some(([first, last]) => line === undefined || (line >= first && line <= last));
  }

  /** With no import of the code, a test may still start it in a process of its own, or load it by a computed name. */
  private onlyReadsFiles(test: string): boolean {
    const { files, unresolved } = this.analysis.walker().from([test]);
    const ways = [...files.keys()].flatMap((file) => this.analysis.graph.modules.get(file)?.opaque ?? []);
    return unresolved.length === 0 && ways.length > 0 && ways.every((way) => way === 'the file system');
  }

  private leading({ files: [test], footprint }: PlannedCheck, path: string, symbol: string): Leading {
    const dependants = this.dependants(path);
    if (test === undefined) return 'all';
    if (!dependants.has(test)) return this.onlyReadsFiles(test) ? [] : 'all';
    if (symbol === '(pattern)') return 'all';
    const isBetween = (file: string): boolean => file === test || (dependants.has(file) && !isNamedAsTest(file));
    const files = footprint.files.filter((file) => (file === path || isBetween(file)) && (isCode(file) || languageOf(file)));
    if (files.some((file) => !this.parts(file))) return 'all';

    const names = new Set([usedName(symbol)]);
    let named = files.flatMap((file) => this.parts(file)!).filter((part) => part.names);
    // The loop also visits the names that it adds.
    for (const name of names) {
      const using = named.filter(({ mentions }) => mentions.has(name));
      if (using.length > 0) named = named.filter(({ mentions }) => !mentions.has(name));
      for (const each of using.flatMap((part) => part.names!)) names.add(each);
    }
    const linesIn = (file: string): NonNullable<Part['lines']>[] =>
      (this.parts(file) ?? []).flatMap(({ lines, mentions }) =>
        lines && [...mentions].some((name) => names.has(name)) ? [lines] : [],
      );
    const runsOnLoad = files.some((file) => linesIn(file).some(([, last]) => last === Infinity));
    return runsOnLoad ? 'all' : linesIn(test);
  }
}
