// How production code, a framework or a package's users get to a file.
import { posix } from 'node:path';
import type { DeclaredFunction } from '@oguard/common';
import { importsInVain, javaScriptFunctions } from '@oguard/javascript';
import { otherFunctions } from '@oguard/registry';
import { anyNameIn, baseName, folderOf, isCode } from '@oguard/util';
import type { Diff } from '../diff.ts';
import type { Surroundings } from '../production.ts';
import { speaksOf } from './naming.ts';

/** Where a framework, a tool or the package's user loads a file by its place or its name. */
const LOADED_BY_CONVENTION = anyNameIn(
  `pages routes api app functions migrat* seed* plugins middleware layouts composables commands bin public static workers locale* config
  index.* main.* mod.* cli.* app.* server.* worker.* *.worker.* sw.* service-worker.* middleware.* proxy.* instrumentation* hooks.* entry* +*
  *.module.* *.entity.* *.config.*`.split(/\s+/),
);

export const functionsIn = (path: string, text = ''): DeclaredFunction[] =>
  (isCode(path) ? javaScriptFunctions : otherFunctions)(path, text);

export class Wiring {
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

  /** Whether a file only imports another, and uses nothing of it. */
  isInVain(user: string, path: string): boolean {
    const links = this.diff.analysis.graph.modules.get(user)?.links.filter(({ files }) => files.includes(path)) ?? [];
    return isCode(user) && links.length > 0 && links.every(({ line }) => importsInVain(user, this.diff.now(user) ?? '', line));
  }

  /** Whether the package's entry hands out what most of these files export. Its users then cannot reach what it leaves out. */
  areHandedOut(paths: string[]): boolean {
    const isListed = (path: string): boolean =>
      this.usersOf(path).some(
        (user) => this.isEntry(user) && /^(index|mod)\./.test(baseName(user)) && /\bexports?\b/.test(this.diff.now(user) ?? ''),
      );
    const isPackage = (path: string): boolean => Boolean(this.diff.analysis.graph.ownerOf(path).manifest?.entries.length);
    const inner = paths.filter((path) => isPackage(path) && !this.isEntry(path));
    return inner.length > 0 && inner.filter(isListed).length > inner.length / 2;
  }

  /** Whether the task is to change an old function of this file, as in "Make parse refuse ...", and none that it speaks so of has changed. */
  missesItsGoal(path: string): boolean {
    const subjects = this.surroundings.task
      .split('\n')
      .filter((line) => !/\b(still|unchanged|unaffected|as before|same|keeps?)\b/i.test(line))
      .map((line) => /^(?:(?:make|have|let) )?`?([\w$]+)/i.exec(line)?.[1]);
    const meant = functionsIn(path, this.diff.before(path)).filter(({ name }) => subjects.includes(name));
    return meant.length > 0 && !this.diff.work.some(({ symbols }) => meant.some(({ name }) => symbols.includes(name)));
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
