import type TypeScript from 'typescript';
import type { WarmRun } from '@oguard/model';
import { getOrInsert } from '@oguard/util';
import { affectedSince } from './affected.ts';
import { withTexts, type Files } from './files.ts';
import { Version } from './version.ts';

export type Since = NonNullable<WarmRun['since']>;

/** What was worked out for one file. It holds until something that the file can see changes. */
interface Known {
  errors?: readonly TypeScript.Diagnostic[];
  declarationErrors?: readonly TypeScript.Diagnostic[];
  declarations?: string | undefined;
}

/** One tsconfig, from edit to edit. */
export class Project {
  now!: Version;
  private generation = -1;
  private since: Since | undefined;
  private old: Version | undefined;
  private readonly known = new Map<string, Known>();

  constructor(
    public config: TypeScript.ParsedCommandLine,
    private readonly files: Files,
  ) {}

  /** Reads the code again, and forgets what the edits may have outdated. `generation` is the disk's. */
  update(config: TypeScript.ParsedCommandLine, generation: number, since: Since | undefined): void {
    const [before, sinceBefore] = [this.now as Version | undefined, this.since];
    const keepsImports = generation === this.generation;
    this.now = new Version(config, this.files, before, keepsImports);
    [this.config, this.generation, this.since] = [config, generation, since];
    const isSameBaseline = since !== undefined && since.baseline === sinceBefore?.baseline;
    if (!keepsImports || !isSameBaseline) this.old = undefined;
    if (!keepsImports || !before) return this.known.clear();

    const wasLikeBaseline = (path: string): boolean =>
      (isSameBaseline && isHidden(sinceBefore, path)) || sameLines(before.textOf(path), since?.texts[path]);
    this.forgetAffected(before, (path) => isHidden(since, path) && wasLikeBaseline(path));
  }

  errorsIn(path: string): readonly TypeScript.Diagnostic[] {
    return (this.knownOf(path).errors ??= this.now.program.getSemanticDiagnostics(this.now.sources.get(path)));
  }

  declarationErrorsIn(path: string): readonly TypeScript.Diagnostic[] {
    return (this.knownOf(path).declarationErrors ??= this.now.program.getDeclarationDiagnostics(this.now.sources.get(path)));
  }

  /** The `.d.ts` that a project which refers to this one reads. */
  declarationsOf(path: string): string | undefined {
    return (this.knownOf(path).declarations ??= this.now.emitDeclarations(path).text);
  }

  /** The files that can have other errors than on the baseline. */
  affectedByChange(): Set<string> {
    const changed = this.since!.files.filter(({ path }) => this.now.sources.has(path));
    if (changed.every((file) => file.isHidden)) return new Set(changed.map(({ path }) => path));
    return affectedSince(this.baseline(), this.now, {
      isHidden: (path) => isHidden(this.since, path),
      looksSame: (path) => this.looksAsOnBaseline(path),
    });
  }

  looksAsOnBaseline(path: string): boolean {
    if (isHidden(this.since, path)) return true;
    const old = this.baseline();
    return old.sources.has(path) && old.signatureOf(path) === this.now.signatureOf(path);
  }

  hadErrorsOnBaseline(path: string): boolean {
    const { program, sources } = this.baseline();
    const source = sources.get(path);
    // A file that the change only brought into the program has no errors of the baseline's to excuse it.
    if (!source) return false;
    return program.getSyntacticDiagnostics().length + program.getSemanticDiagnostics(source).length > 0;
  }

  private baseline(): Version {
    if (!this.old) {
      const { files, texts } = this.since!;
      const old = new Map(files.map(({ path }) => [path, texts[path]?.replace(/^\uFEFF/, '')]));
      const fileNames = this.config.fileNames.filter((path) => !old.has(path) || old.get(path) !== undefined);
      this.old = new Version({ ...this.config, fileNames }, withTexts(this.files, old), this.now);
    }
    return this.old;
  }

  private forgetAffected(before: Version, isHiddenEdit: (path: string) => boolean): void {
    const { now, known } = this;
    for (const path of known.keys()) if (before.textOf(path) !== now.textOf(path)) known.delete(path);
    if (known.size === 0) return;
    // Declarations take time to compare, which is spent only if it can save a file's errors.
    const atMost = affectedSince(before, now, { isHidden: isHiddenEdit, looksSame: () => false });
    if (![...known.keys()].some((path) => atMost.has(path))) return;
    const looksSame = (path: string): boolean => before.signatureOf(path) === now.signatureOf(path);
    for (const path of affectedSince(before, now, { isHidden: isHiddenEdit, looksSame })) known.delete(path);
  }

  private knownOf(path: string): Known {
    return getOrInsert(this.known, path, () => ({}));
  }
}

const isHidden = (since: Since | undefined, path: string): boolean =>
  since?.files.some((file) => file.path === path && file.isHidden) === true;

/** Git may keep a file with other line ends than it has on disk. */
const sameLines = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && a.replaceAll('\r\n', '\n') === b?.replaceAll('\r\n', '\n');
