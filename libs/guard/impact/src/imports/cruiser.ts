// The edges that only dependency-cruiser sees. It takes a second to load, so it is asked only where it can add an edge, and its
// answers are kept.
import { join, posix } from 'node:path';
import type { ImportsAnswer, ImportsQuestion, PossibleImport } from '@oguard/javascript';
import type { Project, Tree } from '@oguard/model';
import { buildId, readText } from '@oguard/os';
import type { Memos } from '@oguard/store';
import { baseName, digest, folderLookup, folderOf, isFixture, unique } from '@oguard/util';
import { isRelative } from './resolver.ts';

export type AskCruiser = (question: ImportsQuestion) => Promise<ImportsAnswer>;

/** What dependency-cruiser read in one version of a file. */
interface Reading {
  blob: string;
  specifiers: string[];
}

export interface CruisedImports {
  confirmed: PossibleImport[];
  /** The file may have more, and dependency-cruiser has yet to read it. */
  isPending: boolean;
}

export const isCruiserConfig = (path: string): boolean =>
  path.includes('dependency-cruiser.') && /^\.?dependency-cruiser\.([cm]?js|json)$/.test(baseName(path)) && !isFixture(path);

/** A config's `exoticRequireStrings`. They are taken from its text, so that planning runs none of its code. */
function loadersIn(config = ''): string[] {
  const lists = config.matchAll(/^(?![ \t]*(?:\/\/|\*)).*?\bexoticRequireStrings['"]?\s*:\s*\[([^\]]*)\]/gm);
  return Array.from(lists).flatMap((list) => list[1]!.match(/(?<=['"`])[\w$.]+(?=['"`])/g) ?? []);
}

export class Cruiser {
  /** The functions that, by the repository's configs, load a module. */
  readonly loaders: string[];
  private readonly ownerOf: (path: string) => string | undefined;
  private readonly stamp: string;

  /** Without `ask`, only earlier answers are used. */
  constructor(
    dir: string,
    private readonly tree: Tree,
    projects: Project[],
    private readonly memos: Memos,
    private readonly ask: AskCruiser | undefined,
  ) {
    const configs = [...tree.files.keys()].filter(isCruiserConfig);
    this.loaders = unique(configs.flatMap((path) => loadersIn(readText(join(dir, path)))));
    this.ownerOf = folderLookup(projects.map(({ root, name }) => [root, name]));
    this.stamp = digest(buildId(), this.loaders);
  }

  /** Undefined if none of the file's possible imports could add an edge. */
  importsOf(path: string, possible: PossibleImport[]): CruisedImports | undefined {
    const open = possible.filter((each) => this.couldAddEdge(path, each));
    if (open.length === 0) return undefined;
    const reading = this.memos.get('cruised', path, this.stamp) as Reading | undefined;
    const confirmed = open.filter(({ specifier }) => reading?.specifiers.includes(specifier));
    return {
      // dependency-cruiser takes a bare name in an AMD list for a file in the same folder.
      confirmed: confirmed.map((each) => (isRelative(each.specifier) ? each : { ...each, specifier: `./${each.specifier}` })),
      // An edit needs no new reading while all that could be an edge is one already.
      isPending: confirmed.length < open.length && reading?.blob !== this.tree.files.get(path),
    };
  }

  /** Has the pending files among these read, all in one run. Returns the files that were. */
  async read(files: ReadonlyMap<string, PossibleImport[]>): Promise<string[]> {
    if (!this.ask) return [];
    const pending = [...files].filter(([path, possible]) => this.importsOf(path, possible)?.isPending);
    if (pending.length === 0) return [];
    const having = (isWanted: (each: PossibleImport) => boolean): string[] =>
      pending.filter(([path, all]) => all.some((each) => isWanted(each) && this.couldAddEdge(path, each))).map(([path]) => path);
    const answer = await this.ask({
      files: having(({ form }) => form !== 'jsdoc'),
      withJsDoc: having(({ form }) => form === 'jsdoc'),
      loaders: this.loaders,
    });
    const rows = Object.entries(answer).map(([path, specifiers]) => ({
      name: path,
      stamp: this.stamp,
      value: { blob: this.tree.files.get(path)!, specifiers } satisfies Reading,
    }));
    this.memos.putAll('cruised', rows);
    return Object.keys(answer);
  }

  private couldAddEdge(path: string, { specifier, form, callee }: PossibleImport): boolean {
    const target = posix.join(folderOf(path), specifier);
    switch (form) {
      case 'amd':
        return isRelative(specifier) || this.tree.files.has(`${target}.js`);
      case 'call':
        return this.loaders.includes(callee!);
      case 'jsdoc':
        // It brings only types, and a type check takes in its whole project anyway.
        return this.ownerOf(target) !== this.ownerOf(path);
    }
  }
}
