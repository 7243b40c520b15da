// The first half of planning: which suites bear on the change, and which of their tests must run.
import { selectTests, suitesToDescribe, type ObservedCauses } from '@oguard/impact';
import type { SideSuite, Skipped, Suite, TreeId } from '@oguard/model';
import { buildId } from '@oguard/os';
import { digest, isCode, isInside, isNamedAsTest, isTestSide, unique } from '@oguard/util';
import { Generators } from '../builds/generators.ts';
import type { PlanInput } from '../input.ts';
import { InputStamps } from '../keys/stamps.ts';
import { findObservedCauses } from './observed-causes.ts';
import { sortOtherSuites } from './other-suites.ts';
import { testFilesFor, type BoundTests } from './references.ts';
import { suitesOf } from './suites.ts';
import { filesSharingProcess, inseparableAmong } from './whole-suites.ts';

export interface TestChoice {
  suites: Suite[];
  /** Those whose files may meet in their one process, and so run together. */
  inseparable: Suite[];
  selection: ReturnType<typeof selectTests>;
  /** Test commands that will not run at all. */
  skipped: Skipped[];
  /** The test files that each test reference of the contract can mean. */
  referenced: Map<string, string[]>;
  sideSuites: SideSuite[];
  /** Why a command or a test must run, though no import leads from it to the change. */
  causeOf: ObservedCauses;
  /** These two remember what they have read from disk, so the keys use them too. */
  generators: Generators;
  stamps: InputStamps;
}

export async function chooseTests(input: PlanInput): Promise<TestChoice> {
  const { repository, mode, change, analysis } = input;
  // The contract's tests are first looked for by name, to know which runners to ask; then among what those really run.
  const guessed = guessBoundTests(input);
  const stamps = new InputStamps(repository, change.worktree);
  const observed = findObservedCauses(repository.store, change, analysis, stamps);
  const generators = new Generators(input);
  const owners = new Map(
    analysis.model.projects.flatMap(({ commands }) => commands.map(({ id, project }) => [id, project] as const)),
  );
  const causeOf: ObservedCauses = (id, file) =>
    observed.causeOf(id, file) ?? generators.causeFor(file === undefined ? owners.get(id)! : analysis.ownerOf(file));

  const named = [...guessed.reasons.keys()].map((path) => analysis.ownerOf(path));
  const commands = suitesToDescribe(analysis, unique([...named, ...observed.projects, ...generators.affected()]), mode);
  const main = await suitesOf(input, commands);
  const others = await sortOtherSuites(input, main.suites, guessed);
  const suites = [...main.suites, ...others.turnedOn];

  const bound = boundTestsAmong(input, unique(suites.flatMap((suite) => suite.tests)));
  // A suite that runs whole stands for each test file under it.
  const wholes = suites
    .filter((suite) => suite.tests.length === 0)
    .flatMap(({ command }) =>
      [...guessed.reasons].filter(([path]) => isInside(path, command.cwd)).map(([, reason]) => [command.id, reason] as const),
    );
  const required = new Map([...bound.reasons, ...wholes]);
  const alone = selectTests(analysis, suites, mode, required, causeOf);
  const inseparable = await inseparableAmong(input, suites);
  const joining = filesSharingProcess(input, inseparable, alone.selected);
  const widened: ObservedCauses = (id, file) =>
    joining.has(file ?? '') ? (causeOf(id, file) ?? { reason: joining.get(file!)!, covers: [] }) : causeOf(id, file);
  return {
    suites,
    inseparable,
    selection: joining.size > 0 ? selectTests(analysis, suites, mode, required, widened) : alone,
    skipped: main.skipped,
    referenced: bound.referenced,
    sideSuites: others.all,
    causeOf,
    generators,
    stamps,
  };
}

function boundTestsAmong({ contract, change, analysis }: PlanInput, files: string[]): BoundTests {
  return testFilesFor(contract, {
    projects: analysis.model.projects,
    files,
    has: (path) => change.subject.files.has(path),
    read: (paths) => analysis.read(paths),
  });
}

/** Only the first time are all test files read. After that, those that matched and those that changed. */
function guessBoundTests(input: PlanInput): BoundTests {
  const { contract, analysis } = input;
  const { store, trees } = input.repository;
  const { subject } = input.change;
  if (contract.acceptance.length === 0) return boundTestsAmong(input, []);
  const stamp = digest(buildId(), contract.acceptance);
  const last = store.memos.get('contract', 'tests', stamp) as { tree: TreeId; files: string[] } | undefined;
  const edited = last && trees.editedBetween(last.tree, subject.id);
  const candidates = edited ? unique([...last.files, ...edited.keys()]).toSorted() : [...subject.files.keys()];
  const listed = new Set(Object.values(analysis.model.listed ?? {}).flat());
  const bound = boundTestsAmong(
    input,
    candidates.filter((path) => listed.has(path) || isNamedAsTest(path) || (isCode(path) && isTestSide(path))),
  );
  const files = unique([...bound.reasons.keys(), ...[...bound.referenced.values()].flat()]);
  if (last?.tree !== subject.id) store.memos.put('contract', 'tests', stamp, { tree: subject.id, files });
  return bound;
}
