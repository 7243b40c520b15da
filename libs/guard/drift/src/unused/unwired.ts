// Finds new files and functions that no production code uses.
import { posix } from 'node:path';
import type { DeclaredFunction } from '@oguard/common';
import { javaScriptFunctions, onlyImports } from '@oguard/javascript';
import type { ChangedFile, Observation } from '@oguard/model';
import { otherFunctions } from '@oguard/registry';
import { anyNameIn, baseName, folderOf, isCode, isProse, listed } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { productionChanges, type Surroundings } from '../production.ts';
import { asksFor, searchFor, speaksOf } from './naming.ts';

/** Where a framework, a tool or the package's user loads a file by its place or its name. */
const LOADED_BY_CONVENTION = anyNameIn(
  `pages routes api app functions migrat* seed* plugins middleware layouts composables commands bin public static workers locale* config
  index.* main.* mod.* cli.* app.* server.* worker.* *.worker.* sw.* service-worker.* middleware.* proxy.* instrumentation* hooks.* entry* +*
  *.module.* *.entity.* *.config.*`.split(/\s+/),
);
const MOST_NAMES = 100;

const functionsIn = (path: string, text = ''): DeclaredFunction[] =>
  (isCode(path) ? javaScriptFunctions : otherFunctions)(path, text);
const stemOf = (path: string): string => baseName(path).replace(/\.\w+$/, '');

class Wiring {
  constructor(
    private readonly diff: Diff,
    private readonly surroundings: Surroundings,
  ) {}

  isForTests(path: string): boolean {
    return this.diff.analysis.graph.isTestSide(path) || this.surroundings.testSide.has(path);
  }

  usersOf(path: string): string[] {
    return this.diff.analysis.importersOf(path).filter((file) => file !== path && !this.isForTests(file));
  }

  /** Whether something outside the repository may load the file. */
  isEntry(path: string): boolean {
    const { root, manifest } = this.diff.analysis.graph.ownerOf(path);
    const text = this.diff.now(path) ?? '';
    // An entry may be a build of it, under any folder.
    const isBuiltTo = (entry: string): boolean =>
      entry.includes('*') || baseName(entry).split('.')[0] === baseName(path).split('.')[0];
    return (
      manifest?.entries.some((entry) => isBuiltTo(entry) && !entry.endsWith('.json')) === true ||
      this.isPlacedToLoad(posix.relative(root, path), root) ||
      /^#!|\bprocess\.argv\b|\brequire\.main\b|\bimport\.meta\.main\b/.test(text)
    );
  }

  /** Whether all that a file exports is passed on, with no name, by the files that import it. */
  isPassedOn(path: string): boolean {
    const { graph } = this.diff.analysis;
    return this.usersOf(path).some((user) => {
      const text = this.diff.now(user) ?? '';
      const links = graph.modules.get(user)?.links.filter(({ files }) => files.includes(path)) ?? [];
      const lines = text.split('\n');
      return (
        links.length === 0 ||
        links.some(({ line }) => {
          const statement = lines[line - 1] ?? '';
          const whole = /(?:\* as|const|let|var|import) ([\w$]+) (?:=|from)/.exec(statement)?.[1];
          if (whole === undefined)
            return /\bexport (type )?\*|(exports\S* =|\.\.\.|[:,(]) ?require\(|\bimport\(|\bglob\b/.test(statement);
          // The module itself is handed on, or a member is picked by a computed name.
          return text.split(new RegExp(`(?<![\\w$./'"-])${whole.replaceAll('$', '\\$')}(?![\\w$.'"/-])`)).length > 2;
        })
      );
    });
  }

  /** Whether production code imports the files beside this one. If not, they are all loaded in some other way. */
  standsAmongImported(path: string): boolean {
    const { graph } = this.diff.analysis;
    const old = graph
      .filesOf(graph.ownerOf(path).name)
      .filter((file) => isCode(file) && this.diff.baseline.files.has(file) && !this.isForTests(file) && !graph.isUnplaced(file));
    let folder = folderOf(path);
    while (folder !== '.' && !old.some((file) => folderOf(file) === folder)) folder = folderOf(folder);
    const beside = old.filter((file) => folderOf(file) === folder && !this.isEntry(file)).slice(0, 30);
    const imported = beside.filter((file) => this.usersOf(file).length > 0).length;
    return beside.length === 0
      ? old.some((file) => folderOf(file) === folder && baseName(file).startsWith('index.'))
      : imported >= beside.length / 2;
  }

  /** A function of these files that the task speaks of and the change leaves as it was. It is likely the one that should use the new code. */
  leftAsItWas(paths: string[]): string | undefined {
    const changed = new Set(this.diff.work.flatMap(({ symbols }) => symbols));
    // The first word is the verb of the goal.
    const task = this.surroundings.task.replace(/^\S+/, '');
    const old = this.diff.readAll(this.diff.baseline, paths).flatMap((text, index) => functionsIn(paths[index]!, text));
    const spokenOf = old.filter(({ name, isExported }) => isExported && name.length > 3 && speaksOf(task, name));
    return spokenOf.some(({ name }) => changed.has(name)) ? undefined : spokenOf[0]?.name;
  }

  private isPlacedToLoad(path: string, root: string): boolean {
    if (LOADED_BY_CONVENTION.test(path)) return true;
    // Nuxt imports what these folders hold on its own.
    return /(^|\/)(components|utils|stores|server)\//.test(path) && this.diff.tree.files.has(posix.join(root, 'nuxt.config.ts'));
  }
}

interface Candidate {
  file: string;
  line: number;
  /** A function's name, or a file's without its ending. */
  name: string;
  isFile: boolean;
  /** Other files may reach it. */
  isExported: boolean;
}

function candidatesIn(diff: Diff, change: ChangedFile, wiring: Wiring, task: string): Candidate[] {
  const { path: file, status, symbols, runtime } = change;
  if (!runtime || (symbols.length === 0 && status !== 'added')) return [];
  const before = new Set(functionsIn(oldPathOf(change), diff.before(oldPathOf(change))).map(({ name }) => name));
  // A function that another changed file had was only moved.
  const moved = new Set(diff.work.flatMap(({ removed }) => removed));
  const added = functionsIn(file, diff.now(file)).filter(({ name }) => !before.has(name));
  const isImported = wiring.usersOf(file).length > 0;
  const isEntry = wiring.isEntry(file);

  if (status === 'added' && isCode(file) && !isImported) {
    const names = [baseName(file), stemOf(file), ...added.flatMap(({ name, isExported }) => (isExported ? name : []))];
    if (isEntry || names.some((name) => asksFor(task, name) || moved.has(name))) return [];
    const beside = [...diff.baseline.files.keys()].filter(
      (other) => folderOf(other) === folderOf(file) && isCode(other) && !wiring.isForTests(other),
    );
    const isMeantForImport = wiring.standsAmongImported(file) || wiring.leftAsItWas(beside.slice(0, 20)) !== undefined;
    return isMeantForImport ? [{ file, line: 1, name: stemOf(file), isFile: true, isExported: true }] : [];
  }
  const unused = added.filter(({ name, isUsedInFile }) => !isUsedInFile && !moved.has(name) && !asksFor(task, name));
  if (unused.length === 0) return [];
  // In other languages, and in a file that nothing imports, what is exported may be all that the package is for.
  const isInternal = isCode(file) && isImported && !isEntry && !wiring.isPassedOn(file);
  const mayExportsBeUnused =
    isInternal || (!isEntry && !(isCode(file) && isImported) && wiring.leftAsItWas([oldPathOf(change)]) !== undefined);
  // A script with no imports or exports shares its functions with the page.
  const isScript = isCode(file) && !/\b(import|export|exports|require)\b/.test(diff.now(file)!);
  return unused
    .filter(({ isExported }) => !isScript && (!isExported || mayExportsBeUnused))
    .map(({ name, line, isExported }) => ({ file, line, name, isFile: false, isExported }));
}

export function unwiredCode(diff: Diff, surroundings: Surroundings): Observation[] {
  const wiring = new Wiring(diff, surroundings);
  const candidates = productionChanges(diff, surroundings)
    .filter(({ path }) => !/\.(vue|svelte|astro)$/.test(path))
    .flatMap((change) => candidatesIn(diff, change, wiring, surroundings.task))
    .slice(0, MOST_NAMES);
  const naming = searchFor(
    diff,
    candidates.map(({ name }) => name),
  );
  return candidates.flatMap(({ file, line, name, isFile, isExported }): Observation | [] => {
    const others = naming(name)?.filter((other) => other !== file);
    const reaches = (other: string): boolean => {
      // Code names a file in a path. The same word may well be one of its variables.
      if (isFile)
        return !isCode(other)
          ? !isProse(other) || diff.now(other)!.includes(baseName(file))
          : namesAsPath(diff.now(other)!, name);
      if (isCode(other) && onlyImports(other, diff.now(other)!, name)) return false;
      return isExported ? !isProse(other) : !isCode(file) && !isProse(other);
    };
    if (!others || others.some((other) => !wiring.isForTests(other) && reaches(other))) return [];
    const tests = isFile ? diff.analysis.importersOf(file) : others.filter((other) => wiring.isForTests(other) && reaches(other));
    // A hook that is there for tests says so.
    if (tests.length > 0 && /^_|test|mock|reset|clear/i.test(name) && isCode(file)) return [];
    const subject = isFile ? file : name;
    return {
      kind: 'unused',
      identity: `${file} ${isFile ? '' : name}`,
      file,
      line,
      message: tests.length > 0 ? `Only tests use the new ${subject}.` : `No production code uses the new ${subject}.`,
      evidence:
        tests.length > 0
          ? `It is used by ${listed(tests)}, and by no production code.`
          : 'No other production code uses it, and it is no entry point.',
    };
  });
}

const namesAsPath = (text: string, stem: string): boolean =>
  [`/${stem}'`, `/${stem}"`, `/${stem}.`, `'${stem}.`, `"${stem}.`].some((form) => text.includes(form));
