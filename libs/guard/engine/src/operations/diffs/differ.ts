// The diff of two trees, as it may be shown to a person.
import { generatedFiles, secretValuesIn } from '@oguard/drift';
import { readWithin, versionedFiles, type VersionedFile } from '@oguard/git';
import { isEnvFileName, maskerOf, sourceMasker, type Masker } from '@oguard/masking';
import type { FileDiff, TreeDiff, TreeId } from '@oguard/model';
import { isOtherLockfile } from '@oguard/registry';
import type { Repository } from '@oguard/store';
import { getOrInsert, isLockfile } from '@oguard/util';
import { compareVersions, type ComparedFile } from './compare.ts';
import { fitDiffs, type Fitting } from './fit.ts';

const MOST_FILES = 1000;
const MOST_BYTES = { each: 4 << 20, all: 24 << 20 };

export interface DiffRequest extends Fitting {
  from: string;
  to: string;
  /** Left out, every file is wanted. */
  wants?: (path: string) => boolean;
  mostFiles?: number | undefined;
  /** Lower comes first. It may be asked before the file is read, with no lines counted. */
  rank?: (file: FileDiff) => number;
}

const unread = ({ path, status, from }: Pick<FileDiff, 'path' | 'status' | 'from'>): FileDiff => {
  const isGenerated = isLockfile(path) || isOtherLockfile(path);
  return { path, status, from, added: 0, removed: 0, length: 0, notes: [], isGenerated, hunks: [], isCut: false };
};

const isEnvFile = ({ path, from = path }: Pick<FileDiff, 'path' | 'from'>): boolean => isEnvFileName(path) || isEnvFileName(from);

/** It keeps what it has read, so that the diffs of one page cost little more than the largest. */
export class Differ {
  private readonly listings = new Map<string, VersionedFile[] | undefined>();
  private readonly compared = new Map<VersionedFile, ComparedFile>();
  private readonly attributes = new Map<string, string>();
  private readonly literals = new Set<string>();
  private readonly found = { secrets: [] as string[], envTexts: [] as string[] };

  constructor(private readonly repository: Pick<Repository, 'root' | 'trees'>) {}

  /** The trees that it was asked about, as `FROM TO`. */
  get pairs(): string[] {
    return [...this.listings.keys()];
  }

  /** Hides in other text, such as a finding's evidence, what the diffs so far have hidden. */
  masker(): Masker {
    return maskerOf(this.repository.root, { ...this.found, secrets: [...this.found.secrets, ...this.literals] });
  }

  async between(request: DiffRequest): Promise<TreeDiff> {
    const { root, trees } = this.repository;
    const { from, to, wants = () => true, rank = () => 0, mostFiles = MOST_FILES } = request;
    const all = getOrInsert(this.listings, `${from} ${to}`, () => versionedFiles(trees, from as TreeId, to as TreeId));
    if (!all) return { from, to, files: [], unlisted: 0, isGone: true };

    const wanted = all.filter((file) => wants(file.path) || (file.from !== undefined && wants(file.from)));
    const chosen = wanted
      .map((file) => ({ file, rank: wanted.length > mostFiles ? rank(unread(file)) : 0 }))
      .toSorted((a, b) => a.rank - b.rank)
      .slice(0, mostFiles)
      .map(({ file }) => file);
    if (chosen.length === 0) return { from, to, files: [], unlisted: 0, isGone: false };
    // A value that the change takes out of an env file may stand in another file too.
    await this.read([...new Set([...chosen, ...all.filter(isEnvFile)])]);

    const counted = this.withCounts(
      chosen.map((file) => this.compared.get(file)!),
      from,
    );
    const ranked = counted.map((file) => ({ ...file, rank: rank(file.counts) })).toSorted((a, b) => a.rank - b.rank);
    const masker = sourceMasker(root, this.found);
    const files = fitDiffs(ranked, masker, request);
    for (const value of masker.hidden) this.literals.add(value);
    return { from, to, files, unlisted: wanted.length - chosen.length, isGone: false };
  }

  private async read(files: VersionedFile[]): Promise<void> {
    const fresh = files.filter((file) => !this.compared.has(file));
    const ids = fresh.flatMap(({ before, after }) =>
      [before, after].flatMap((version) => (version && version.mode !== '160000' && before?.id !== after?.id ? version.id : [])),
    );
    const blobs = readWithin(this.repository.trees, [...new Set(ids)], MOST_BYTES);
    const compared = fresh.map((file) => compareVersions(file, (id) => blobs.get(id)));
    this.found.envTexts.push(...compared.filter(isEnvFile).flatMap(({ before, after }) => [before.join('\n'), after.join('\n')]));
    const secrets = await secretValuesIn(compared.map(({ path, before, after }) => ({ path, lines: [...before, ...after] })));
    this.found.secrets = [...this.found.secrets, ...secrets];
    for (const [index, file] of fresh.entries()) this.compared.set(file, compared[index]!);
  }

  private withCounts(files: ComparedFile[], from: string): { compared: ComparedFile; counts: FileDiff }[] {
    const { trees } = this.repository;
    const byPath = new Map(files.map((file) => [file.path, file]));
    const top = (lines: string[] = []): string | undefined => (lines.length > 0 ? lines.slice(0, 20).join('\n') : undefined);
    const attributes = (): string => trees.objects.attempt(['cat-file', 'blob', `${from}:.gitattributes`]).stdout.toString();
    const isGenerated = generatedFiles({
      before: (path) =>
        path === '.gitattributes' ? getOrInsert(this.attributes, from, attributes) : top(byPath.get(path)?.before),
      now: (path) => top(byPath.get(path)?.after),
    });
    const submodules = trees.objects.borrows ? [...trees.seen.trees.keys()].filter(Boolean) : [];
    return files.map((compared) => {
      const { path, edits, after, notes } = compared;
      const submodule = submodules.findLast((folder) => path.startsWith(`${folder}/`));
      const blank = unread(compared);
      const counts = {
        ...blank,
        added: edits.reduce((sum, { added }) => sum + added, 0),
        removed: edits.reduce((sum, { removed }) => sum + removed, 0),
        length: after.length,
        notes: submodule ? [`It is in the submodule ${submodule}.`, ...notes] : notes,
        isGenerated: blank.isGenerated || isGenerated(path),
      };
      return { compared, counts };
    });
  }
}
