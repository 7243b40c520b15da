import { setImmediate as nextTurn } from 'node:timers/promises';
import type TypeScript from 'typescript';
import type { TypeComparison, WarmRun } from '@oguard/model';
import { NO_ANSWER, type Answer } from '../../serve-warm.ts';
import { readConfigs, withSlashes, type Configs } from './configs.ts';
import { Disk } from './disk.ts';
import { onDisk, withOutputs } from './files.ts';
import { Project, type Since } from './project.ts';
import { ts } from './typescript.ts';

/** Before this version, `--noEmit` also kept the compiler from looking for errors in declarations. */
const CHECKS_UNWRITTEN_DECLARATIONS = ts.versionMajorMinor.localeCompare('5.6', 'en', { numeric: true }) >= 0;

/** Says what one `tsc` command would, and keeps what it has parsed and checked. It writes no file. */
export class Checker {
  private readonly disk = new Disk();
  private projects = new Map<string, Project>();
  private shape = '';

  constructor(private readonly args: string[]) {}

  async run(request: WarmRun, cancelled: AbortSignal): Promise<Answer> {
    const configs = readConfigs(this.args);
    if (!configs) return NO_ANSWER;
    const since = request.since && inCompilersTerms(request.since);
    const projects = this.update(configs, since);
    const reportWith = (wasClean: boolean): string => {
      const sameDeclarations = (since?.compare ?? []).filter((path) => looksAsOnBaseline(projects, path));
      return JSON.stringify({ sameDeclarations, wasClean } satisfies TypeComparison);
    };
    if (since?.comparesOnly) return { failed: false, report: reportWith(false) };
    const scopes = scopesOf(projects, request.files.map(withSlashes), since);

    const errors: TypeScript.Diagnostic[] = [];
    let wasClean = since !== undefined;
    for (const [project, scope] of scopes) {
      const { program } = project.now;
      const ofSyntax = program.getSyntacticDiagnostics();
      if (ofSyntax.length === 0 && program.getOptionsDiagnostics().length + program.getGlobalDiagnostics().length > 0)
        return NO_ANSWER;
      const ofTypes = ofSyntax.length > 0 ? [] : await inEach(scope, (path) => project.errorsIn(path), cancelled);
      const asksForDeclarations = ofSyntax.length === 0 && request.files.length === 0 && checksDeclarations(project);
      const ofDeclarations = asksForDeclarations
        ? await inEach(scope, (path) => project.declarationErrorsIn(path), cancelled)
        : [];
      // Whether the compiler gets as far as these depends on its version, and on errors in any other file.
      if (cancelled.aborted || ofDeclarations.length > 0) return NO_ANSWER;
      wasClean &&= ofSyntax.length === 0 && ofTypes.every(({ file }) => file && !project.hadErrorsOnBaseline(file.fileName));
      errors.push(...ts.sortAndDeduplicateDiagnostics([...ofSyntax, ...ofTypes]));
    }
    // The versions also differ in which projects they go on to build after one that has errors.
    if (errors.length > 0 && configs.builds && projects.some(refersToOthers)) return NO_ANSWER;

    return {
      failed: errors.length > 0,
      output: ts.formatDiagnostics(errors, ts.createCompilerHost({})),
      report: reportWith(wasClean),
      read: [...configs.read, ...this.disk.manifestsRead, ...projects.flatMap(({ now }) => [...now.sources.keys()])],
    };
  }

  /** Each project is brought up to date before those that read its declarations. */
  private update({ all, builds }: Configs, since: Since | undefined): Project[] {
    // `tsc --build` makes no program for a config that only lists others.
    const configs = [...all].filter(([, config]) => !builds || config.fileNames.length > 0);
    const isChain = builds && configs.some(([, config]) => config.projectReferences?.length);
    const shape = JSON.stringify(
      configs.map(([path, config]) => [path, config.options, config.projectReferences, isChain && config.fileNames]),
    );
    this.disk.refresh();
    if (shape !== this.shape) this.projects = new Map();
    this.shape = shape;
    for (const [path, config] of configs) {
      if (!this.projects.has(path)) {
        const outputs = builds && config.projectReferences?.length ? outputsOf([...this.projects.values()]) : new Map();
        this.projects.set(path, new Project(config, withOutputs(onDisk(this.disk), outputs)));
      }
      this.projects.get(path)!.update(config, this.disk.generation, since);
    }
    return [...this.projects.values()];
  }
}

const refersToOthers = ({ config }: Project): boolean => (config.projectReferences?.length ?? 0) > 0;

function checksDeclarations({ config: { options } }: Project): boolean {
  return Boolean(options.declaration ?? options.composite) && (!options.noEmit || CHECKS_UNWRITTEN_DECLARATIONS);
}

/** The declaration files that building these projects would write, each made when it is first read. */
function outputsOf(projects: Project[]): Map<string, () => string | undefined> {
  const entries = projects.flatMap((project) =>
    project.config.fileNames.flatMap((source) =>
      ts
        .getOutputFileNames(project.config, source, !ts.sys.useCaseSensitiveFileNames)
        .filter((output) => /\.d\.[cm]?ts$/.test(output) && !project.config.options.noEmit)
        .map((output) => [output, () => project.declarationsOf(source)] as const),
    ),
  );
  return new Map(entries);
}

/** The files to check in each project: those that were asked for, those that the change can affect, or all. */
function scopesOf(projects: Project[], asked: string[], since: Since | undefined): Map<Project, string[]> {
  // A file that no program has by that name may be in one by another, through a link.
  const isFound = (path: string): boolean => projects.some(({ now }) => now.sources.has(path));
  const narrows = since?.startsFrom?.every(isFound) === true;
  const scopeOf = (project: Project, index: number): string[] => {
    const all = [...project.now.sources.keys()];
    if (asked.length > 0) return all.filter((path) => asked.includes(path));
    if (!narrows || project.config.options.preserveSymlinks) return all;
    // Its program has today's declarations of the projects that it refers to, so it cannot tell what they changed.
    const isSameAbove = ({ path, isHidden }: Since['files'][0]): boolean =>
      isHidden || project.now.sources.has(path) || looksAsOnBaseline(projects.slice(0, index), path);
    const isBelow = (path: string): boolean => projects.slice(index + 1).some(({ now }) => now.sources.has(path));
    if (refersToOthers(project) && !since.files.every((file) => isSameAbove(file) || isBelow(file.path))) return all;
    const affected = project.affectedByChange();
    return all.filter((path) => affected.has(path));
  };
  return new Map(projects.map((project, index) => [project, scopeOf(project, index)]));
}

function looksAsOnBaseline(projects: Project[], path: string): boolean {
  const holders = projects.filter(({ now }) => now.sources.has(path));
  return holders.length > 0 && holders.every((project) => project.looksAsOnBaseline(path));
}

/** It pauses between files, or a message to cancel could not arrive. */
async function inEach(
  paths: string[],
  errorsIn: (path: string) => readonly TypeScript.Diagnostic[],
  cancelled: AbortSignal,
): Promise<TypeScript.Diagnostic[]> {
  const errors: TypeScript.Diagnostic[] = [];
  for (const path of paths) {
    await nextTurn();
    if (cancelled.aborted) break;
    errors.push(...errorsIn(path));
  }
  return errors;
}

const inCompilersTerms = ({ files, startsFrom, compare, texts, ...rest }: Since): Since => ({
  ...rest,
  files: files.map((file) => ({ ...file, path: withSlashes(file.path) })),
  startsFrom: startsFrom?.map(withSlashes),
  compare: compare.map(withSlashes),
  texts: Object.fromEntries(Object.entries(texts).map(([path, text]) => [withSlashes(path), text])),
});
