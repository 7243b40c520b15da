import type { CheckProvider, Command, Discovery, RepositoryView, Site, Suite, Trial, Unit, UnitCheck } from '@oguard/model';
import type { Part } from './parts.ts';
import type { PlainEdits } from './plain-edits.ts';
import type { ShortcutSigns } from './shortcuts.ts';
import type { Item, Syntax } from './syntax.ts';

/** All that the guard knows of a language other than JavaScript. What a language lacks, it says with `undefined`. */
export interface LanguageDescriptor {
  files: Files;
  syntax: Syntax;
  shortcuts: ShortcutSigns;
  imports: Imports;
  tests: Tests;
  tools: Tools;
  edits: PlainEdits;
}

interface Files {
  lockfiles: string[];
  /** The paths of files whose edit explains a changed lockfile. */
  manifests: RegExp;
  /** The names of files that decide which commands a unit has. */
  settings: RegExp;
  /** Globs of the build files that may name a file of another project, as source files may. */
  buildFiles: string[];
  /** The name of a source file that a build runs, and that no import leads to. */
  buildScript: string | undefined;
  /** A folder with this file is a product, even if it is called `test-utils`. */
  productManifest: string | undefined;
}

/** What a file may use that no import shows. Each reads as the end of a sentence. */
export type Opacity =
  | 'the file system'
  | 'a child process'
  | 'a computed import'
  | 'another module loader'
  | 'code too large to parse';

export interface Scan {
  imports: { specifier: string; line: number; kind?: 'optional' }[];
  /** What the file uses that no import shows. */
  opaque?: Opacity;
}

/** The files that an import runs. None for a module from outside the repository. */
export interface ModuleResolver {
  resolve(from: string, specifier: string): string[];
}

interface Imports {
  scan(path: string, text: string): Scan;
  /** Its ways to read an environment variable, beside `getenv('NAME')`. Each is a global pattern whose first group is the name. */
  variables: RegExp[];
  /** Undefined where code is built a unit at a time. A check then sees its whole unit, and a specifier is a relative path. */
  modules:
    | {
        resolver(files: ReadonlyMap<string, unknown>, ownerOf: (path: string) => unknown): ModuleResolver;
        /** Whether an import could have led to a file that is gone. */
        couldName(from: string, specifier: string, gone: string): boolean;
        /** Which names each part of a file mentions, to guess the tests that lead to a function. */
        partsOf(text: string): Part[];
      }
    | undefined;
}

/** Reads those files of the baseline that are wanted. */
export type ReadBaseline = (isWanted: (path: string) => boolean) => string[];

/** The optional members are for what few languages do. */
interface Tests {
  /** The paths of test files. */
  named: RegExp;
  /** What a project with no tests should add, as the end of a sentence. */
  first: string;
  /** Where folders may be called anything: the only paths that serve tests. */
  folders?: RegExp;
  /** Where the runner also lists product code: finds a test in the text of a real test file. */
  declaration?: RegExp;
  /** A statement that makes a file fail as it is loaded. A compiled language needs none, as any foreign text breaks it. */
  failingStatement?: string;
  /** The settings in a build file that leave tests out. A global pattern. */
  filters?: RegExp;
  /** A unit that runs whole still has a result for each test. */
  wholeRunNamesTests?: boolean;
  /** Where tests stand in the file that they test. */
  inline?: {
    /** Finds a test in a file's text, without parsing it. */
    sign: RegExp;
    isForTests(this: void, item: Item): boolean;
    split(path: string, text: string): { code: string; tests: string };
  };
  /** Where the runner lists a target, which stands for several files. */
  targets?: {
    filesOf(target: string, read: (path: string) => string | undefined): string[];
    targetOf(file: string, targets: string[]): string | undefined;
  };
  /** The files among `paths` that the runner loads for some tests, without an import. */
  setupOf?(tests: string[], paths: string[]): Suite['setup'];
  /** The provider that holds a test check to its coverage threshold, if it has one. */
  coverageProviderOf?(check: UnitCheck): string | undefined;
  /** The settings of a check that now turn off tests which the baseline had. */
  switchedOff?(was: UnitCheck, is: UnitCheck, read: ReadBaseline): string[];
}

export interface Provider extends CheckProvider {
  /** For `install` and `doctor`: starts the tool in a copy, far enough to read its config. It runs no test, builds nothing and fetches nothing. */
  trial(this: void, check: UnitCheck & { cwd: string }, tests: string[], site: Site): Promise<Trial>;
}

/** What a plugin's adapter sees, and the settings of this machine. Here `has` takes an absolute path too. */
export interface MachineView extends RepositoryView {
  /** A file that git may ignore, or one outside the repository by its absolute path. */
  readOnDisk(this: void, path: string): string | undefined;
}

export interface Tooling {
  adapter: { discover(repository: MachineView): Discovery | Promise<Discovery> };
  /** By the names that the adapter's checks give. */
  providers: Record<string, Provider>;
}

interface Tools {
  /** Finds one of its tools in a command line of the repository's own. */
  programs: RegExp;
  /** Where the adapter gives lint checks. */
  linter?: {
    /** Finds it in a command line of the repository's own. */
    program: RegExp;
    /** The check that does what such a command does, if it is nothing but the linter. */
    adopt(command: Command, units: Unit[]): UnitCheck | undefined;
  };
  /** The paths that the adapter is shown. */
  shownToAdapter: RegExp;
  /** The variables that can change the adapter's answer. */
  variables: string[];
  /** A dynamic import, so that a repository without the language never loads these. */
  load(): Promise<Tooling>;
}
