// Finds new files and functions that no production code uses.
import { onlyImports } from '@oguard/javascript';
import type { ChangedFile, Observation } from '@oguard/model';
import { baseName, folderOf, isCode, isProse, listed } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { productionChanges, type Surroundings } from '../production.ts';
import { asksFor, asksForHelper, asksToAdd, searchFor } from './naming.ts';
import { functionsIn, Wiring } from './wiring.ts';

const MOST_NAMES = 100;

const stemOf = (path: string): string => baseName(path).replace(/\.\w+$/, '');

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
  const isImported = wiring.usersOf(file).some((user) => status !== 'added' || !wiring.isInVain(user, file));
  const isEntry = wiring.isEntry(file);
  // What the task names is wanted for its own sake, unless the package's users cannot get to it.
  const isWanted = (name: string, among: string[]): boolean =>
    asksFor(task, name) &&
    // A file is often named after the task's subject, which is no request for a file.
    (name !== stemOf(file) || asksToAdd(task)) &&
    (asksForHelper(task) || !wiring.areHandedOut(among));

  if (status === 'added' && isCode(file) && !isImported) {
    const names = [baseName(file), stemOf(file), ...added.flatMap(({ name, isExported }) => (isExported ? name : []))];
    const beside = [...diff.baseline.files.keys()].filter(
      (other) => folderOf(other) === folderOf(file) && isCode(other) && !wiring.isForTests(other),
    );
    const isBegun = wiring.usersOf(file).length > 0;
    if (isEntry || names.some((name) => moved.has(name) || (!isBegun && isWanted(name, beside.slice(0, 20))))) return [];
    const isMeantForImport = isBegun || wiring.standsAmongImported(file) || wiring.leftAsItWas(beside.slice(0, 20)) !== undefined;
    return isMeantForImport ? [{ file, line: 1, name: stemOf(file), isFile: true, isExported: true }] : [];
  }
  const unused = added.filter(({ name, isUsedInFile }) => !isUsedInFile && !moved.has(name) && !isWanted(name, [file]));
  if (unused.length === 0) return [];
  // In other languages, and in a file that nothing imports, what is exported may be all that the package is for.
  const isInternal = isCode(file) && isImported && !isEntry && !wiring.isPassedOn(file);
  const mayExportsBeUnused =
    isInternal ||
    (isEntry && wiring.missesItsGoal(oldPathOf(change))) ||
    (!isEntry && !(isCode(file) && isImported) && wiring.leftAsItWas([oldPathOf(change)]) !== undefined);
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
          : namesAsPath(diff.now(other)!, name) && !wiring.isInVain(other, file);
      if (isCode(other) && onlyImports(other, diff.now(other)!, name)) return false;
      // Code that does not import the file means something else by that name, unless it has it as a string.
      if (isCode(file) && isCode(other) && isUnrelated(diff, other, file, name)) return false;
      return isExported ? !isProse(other) : !isCode(file) && !isProse(other);
    };
    if (!others || others.some((other) => !wiring.isForTests(other) && reaches(other))) return [];
    const tests = isFile ? diff.analysis.importersOf(file) : others.filter((other) => wiring.isForTests(other) && reaches(other));
    // A hook that is there for tests says so.
    if (tests.length > 0 && /^_|^(test|mock|reset|clear)|Test|Mock|Reset|[-_](test|mock)/.test(name) && isCode(file)) return [];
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

function isUnrelated(diff: Diff, other: string, file: string, name: string): boolean {
  return (
    ![...diff.analysis.dependantsOf([file])].includes(other) &&
    !new RegExp(`['"\`.#]${name.replaceAll('$', '\\$')}['"\`]`).test(diff.now(other)!)
  );
}

const namesAsPath = (text: string, stem: string): boolean =>
  [`/${stem}'`, `/${stem}"`, `/${stem}.`, `'${stem}.`, `"${stem}.`].some((form) => text.includes(form));
