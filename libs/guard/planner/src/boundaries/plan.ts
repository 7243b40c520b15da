// Plans the comparison of public contracts: packages' exports, OpenAPI documents and JSON Schemas.
import { blankCommand } from '@oguard/common';
import {
  compareSchemas,
  isNamedAsDocument,
  mayHoldSchema,
  namedBoundary,
  needsContent,
  SCHEMA_PATHS,
  type FileTree,
} from '@oguard/compat';
import type { Diff } from '@oguard/drift';
import { isUnread, type Trees } from '@oguard/git';
import { pathsOf } from '@oguard/impact';
import { API_DIFF, type BoundaryReport, type Obstacle, type PlannedCheck, type Tree } from '@oguard/model';
import { buildId } from '@oguard/os';
import type { Repository } from '@oguard/store';
import { digest, isCode, listed, shellJoin } from '@oguard/util';
import type { ChangeSet, PlanInput } from '../input.ts';
import { mayStayWarm } from '../jobs/warm.ts';
import { checksNamedBy } from '../tests/references.ts';
import { exposedPackages, type Exposure } from './packages.ts';

export interface BoundaryPlan extends Pick<Exposure, 'packages'> {
  /** The comparison of packages' exports, if any can have changed. */
  check: PlannedCheck | undefined;
  /** What needed no command to compare. */
  settled: BoundaryReport;
  /** Migrations and event schemas, which are named but not compared. */
  named: string[];
  doubts: string[];
}

export const fileTree = (trees: Trees, diff: Diff, tree: Tree): FileTree => ({
  get paths() {
    return tree.files.keys();
  },
  has: (path) => tree.files.has(path),
  read: (paths) => diff.readAll(tree, paths) as string[],
  matching: (pattern) => trees.matching(tree.id, pattern, SCHEMA_PATHS).filter((path) => tree.files.has(path)),
});

export async function planBoundaries(input: PlanInput, diff: Diff): Promise<BoundaryPlan> {
  const { repository, contract, change } = input;
  const { packages, untraced } = exposedPackages(diff);
  const schemas = await schemaReport(repository, change, diff);
  const obstacles = untraced.map(({ specifier, file }): Obstacle => ({
    reason: `The entry point ${specifier} has a target that cannot be traced to its source, and so is not compared.`,
    nextAction: 'Name its source in a `source` export condition, or set `outDir` and `rootDir` in the tsconfig.',
    file,
  }));
  // Many a manifest has a `main` that nobody uses, so this is more than a doubt only where the comparison was asked for.
  const isAsked = checksNamedBy(contract).has(API_DIFF) || contract.publicBoundaryChange !== undefined;
  return {
    packages,
    check: packages.length > 0 ? comparison(input, packages, mayStayWarm(input) && !isAsked) : undefined,
    settled: {
      ...schemas,
      unknowns: [...schemas.unknowns, ...unreadDocuments(repository.trees, diff), ...(isAsked ? obstacles : [])],
    },
    named: diff.work
      .filter(({ cosmetic }) => !cosmetic)
      .flatMap(
        ({ path }) => namedBoundary(path, needsContent(path) ? (diff.now(path) ?? diff.before(path)) : undefined)?.name ?? [],
      ),
    doubts: obstacles.map(({ reason }) => reason),
  };
}

/** With `mayWait`, it first hears from a warm type checker whether any declaration has really changed. */
function comparison(
  { analysis, workspace, change: { baseline, subject } }: PlanInput,
  packages: Exposure['packages'],
  mayWait: boolean,
): PlannedCheck {
  const { graph } = analysis;
  const folders = packages.map(({ folder, from }) => (from === folder ? folder : `${from}=${folder}`));
  const installed = [graph.root, ...packages.map(({ folder }) => graph.ownerOf(`${folder}/package.json`))].map((project) =>
    workspace.installed(project),
  );
  const setting = digest(buildId(), baseline.tree, folders, installed);
  // Only declarations enter the key, so the report outlives edits inside function bodies.
  const declaring = analysis.changes.filter(
    ({ path, role, declarations }) =>
      declarations && role !== 'test' && role !== 'guard' && (isCode(path) || path.endsWith('.json')),
  );
  const seen = declaring.map((file) => [pathsOf(file), file.declarationDigest ?? subject.files.get(file.path)]);
  const shape = analysis.changes
    .filter(({ status, role }) => status !== 'modified' && role !== 'test' && role !== 'guard')
    .map(pathsOf);
  const keepsNames = shape.length === 0 && declaring.every(({ newExports, removed }) => newExports.length + removed.length === 0);
  return {
    id: API_DIFF,
    command: {
      ...blankCommand(API_DIFF, 'api', graph.root, API_DIFF, 'built in'),
      tool: API_DIFF,
      args: [baseline.tree, subject.id, ...folders],
    },
    files: [],
    reason: `the exports of ${listed(packages.map(({ folder }) => (folder === '.' ? graph.root.name : folder)))} may have changed`,
    distance: 0,
    covers: [],
    footprint: { files: [], ignored: [], missing: [], outputs: [], opaque: false },
    setting,
    key: digest(setting, seen, shape),
    keyAtBaseline: setting,
    unlessSame: mayWait && keepsNames && declaring.length > 0 ? declaring.map(({ path }) => path) : undefined,
    builds: [],
  };
}

/** To the comparison such a file is empty, and so would seem not to have changed. */
function unreadDocuments(trees: Trees, diff: Diff): Obstacle[] {
  return diff.work
    .filter(({ path, status }) => status === 'modified' && isNamedAsDocument(path) && diff.now(path) === '')
    .filter(({ path }) => isUnread(trees.read(diff.tree.id, path)!))
    .map(({ path }) => ({
      reason: `${path} cannot be compared: it is larger than 32 MB, or Git LFS keeps it`,
      nextAction: 'Split it into files that refer to each other, or have a person review the change.',
      file: path,
      line: 1,
    }));
}

async function schemaReport(
  { store, trees }: Repository,
  { baseline, subject, commit }: ChangeSet,
  diff: Diff,
): Promise<BoundaryReport> {
  const changes = diff.work.filter((change) => pathsOf(change).some(mayHoldSchema));
  if (changes.length === 0) return { changes: [], unknowns: [] };
  const stamp = digest(
    buildId(),
    baseline,
    commit,
    changes.map((change) => [pathsOf(change), subject.files.get(change.path)]),
  );
  const range = [baseline.commit, commit ?? []].flat().map((each) => each.slice(0, 12));
  // Git has no diff of an untracked file, so the rule falls back on the guard for that.
  const showChange = (paths: string[]): string =>
    commit || paths.some((path) => diff.baseline.files.has(path))
      ? shellJoin(['git', 'diff', '--exit-code', ...range, '--', ...paths])
      : '';
  let report = store.memos.get('schemas', 'report', stamp) as BoundaryReport | undefined;
  if (!report) {
    report = await compareSchemas({
      before: fileTree(trees, diff, diff.baseline),
      after: fileTree(trees, diff, subject),
      changes,
      showChange,
    });
    store.memos.put('schemas', 'report', stamp, report);
  }
  return report;
}
