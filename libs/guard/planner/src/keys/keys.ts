import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathsOf } from '@oguard/impact';
import { nodeVersion, runSettingsOf } from '@oguard/javascript';
import type { Build, Command, ExecutionRecord, Footprint, Key, PlannedCheck, Project, Proposal, TreeId } from '@oguard/model';
import { buildId, isReadable, namesIn, noteRead, printedBy, scriptEnvironment } from '@oguard/os';
import { AGENT_VARIABLE_PREFIXES, digest, folderOf, getOrInsert, isGuardFile, matcher, memoize, unique } from '@oguard/util';
import { buildsFor } from '../builds/builds.ts';
import type { Generators } from '../builds/generators.ts';
import { readByCheck } from '../builds/read-builds.ts';
import { staleOutputIn } from '../builds/stale-output.ts';
import type { PlanInput } from '../input.ts';
import { Freshness } from './freshness.ts';
import { InputFiles } from './input-files.ts';
import type { InputStamps } from './stamps.ts';

const VARIABLES = ['TZ', 'NODE_ENV', 'NODE_OPTIONS'];
/** These differ between machines or shells that give the same results, or are set by the guard. */
const MACHINE_VARIABLES =
  /^(_|CI|HOME|USER(NAME|PROFILE)?|LOGNAME|HOSTNAME|SHELL|SHLVL|PATH|(OLD)?PWD|INIT_CWD|TE?MP(DIR)?|TERM\w*|COLORTERM|(FORCE|NO)_COLOR|(XDG|GITHUB|RUNNER|NX|OGUARD|VITEST|JEST|npm)_?\w*)$/;
const isOfMachine = (name: string): boolean =>
  MACHINE_VARIABLES.test(name) || AGENT_VARIABLE_PREFIXES.some((prefix) => name.startsWith(prefix));
const RUNTIME_INPUT_TIMEOUT_MS = 10_000;

type KeyInput = Pick<PlanInput, 'repository' | 'mode' | 'change' | 'workspace' | 'analysis'>;

interface Described {
  setting: Key;
  parts: Record<string, unknown>;
  inputs: string[];
}

/** Gives each proposal its builds and its key: a digest of everything that can select it or change its result. */
export class Keys {
  private readonly perCommand = new Map<Command, Described>();
  private readonly buildFootprints = new Map<string, Footprint>();
  private readonly inputs = new Map<string[], Map<string, InputFiles>>();
  private readonly makers = new Map<Key, (standIns: ReadonlyMap<string, string>) => Key>();
  private readonly builds = new Map<string, Build>();
  private readonly outputs = new Map<string, string>();
  private readonly machine = {
    "oguard's version": buildId(),
    "Node's version": nodeVersion(),
    'the platform': [process.platform, process.arch],
  };

  /** The baseline's blobs, where they are not today's. */
  private readonly atBaseline: Map<string, string | undefined>;

  private readonly freshness: Freshness;

  /** `heldInputs` are the runtime inputs that wait for a person. */
  constructor(
    private readonly input: KeyInput,
    heldInputs: Iterable<string>,
    private readonly generators: Generators,
    stamps: InputStamps,
  ) {
    for (const line of heldInputs) this.outputs.set(line, 'not run');
    this.freshness = new Freshness(input, stamps);
    const { repository, change, analysis } = input;
    const { files } = repository.trees.list(change.baseline.tree);
    this.atBaseline = new Map(analysis.changes.flatMap(pathsOf).map((path) => [path, files.get(path)]));
  }

  plan(proposal: Proposal): PlannedCheck {
    const { repository, analysis, workspace } = this.input;
    const { subject, baseline } = this.input.change;
    const { command, footprint, files, seenAs } = proposal;
    const needed = this.buildsFor(command, footprint.outputs);
    const generators = this.generators.before(command, needed.builds);
    const builds = [...generators, ...needed.builds.map((build) => this.planBuild(build))];
    const ignored = footprint.ignored.map((path) => [path, this.onDisk(path)]);
    const runnerSetting = digest(
      this.describe(command).setting,
      ignored,
      needed.builds.map((build) => this.describe(build).setting),
    );
    const variables = namedVariables(proposal);
    const setting = variables.length > 0 ? digest(runnerSetting, variables) : runnerSetting;
    const inputs = this.inputsOf(proposal, generators, needed.builds);
    const keyWith = (others: ReadonlyMap<string, string | undefined> = new Map()): Key =>
      digest(setting, files, inputs.digestWith(others));
    const projectOf = (each: Command): Project => analysis.graph.projects.get(each.project)!;
    const obstacle = [command, ...needed.builds]
      .map((each) => workspace.obstacleTo(each, projectOf(each), footprint.missing))
      .find(Boolean);
    const isTestFile = command.kind === 'test' && files[0] !== undefined;
    const owner = isTestFile ? analysis.ownerOf(files[0]!) : command.project;
    const ofFreshRun = this.freshness.keyFor(keyWith(seenAs), owner, subject.id);
    // What a warm checker says depends on the baseline too.
    const { since } = proposal;
    const key = since ? digest(ofFreshRun, since.baseline, since.startsFrom, since.compare) : ofFreshRun;
    this.makers.set(key, keyWith);
    return {
      ...proposal,
      setting,
      runnerSetting,
      builds,
      buildsRead: this.buildsRead(proposal, builds),
      obstacle,
      staleOutput:
        needed.unbuilt.length > 0 && command.kind !== 'build'
          ? memoize((result) => staleOutputIn(result, needed.unbuilt, repository.root, analysis))
          : undefined,
      key,
      ...(since?.compare.length === 0 && { standIn: ofFreshRun }),
      keyAtBaseline: this.freshness.keyFor(keyWith(this.atBaseline), owner, baseline.tree),
      surroundings: isTestFile && !command.provided ? () => this.freshness.surroundings(owner, subject.id) : undefined,
      changedInput: (seen, tree = subject.id) => this.freshness.firstChange(seen, owner, tree),
      ingredients: {
        files: inputs.paths,
        parts: () => ({
          ...this.describe(command).parts,
          ...Object.fromEntries(variables.map(([name, value]) => [`the variable ${name}`, value])),
          ...Object.fromEntries(ignored.map(([path, content]) => [`the ignored file ${path}`, content])),
          ...Object.fromEntries(needed.builds.map((build) => [`the setting of ${build.id}`, this.describe(build).setting])),
        }),
      },
    };
  }

  /** The keys of test files that run in one process. A change to what one of them uses gives them all new keys. */
  together(checks: PlannedCheck[]): Pick<PlannedCheck, 'key' | 'keyAtBaseline'>[] {
    const { change, analysis } = this.input;
    const owners = checks.map(({ files }) => analysis.ownerOf(files[0]!));
    const keysOn = (name: 'key' | 'keyAtBaseline', tree: TreeId): Key[] =>
      this.freshness.sharedKeysFor(
        checks.map((check) => check[name]),
        owners,
        tree,
      );
    const before = keysOn('keyAtBaseline', change.baseline.tree);
    return keysOn('key', change.subject.id).map((key, index) => ({ key, keyAtBaseline: before[index]! }));
  }

  /** Whether a check had a record's key when the files which that record traced were as it has them. */
  differsOnlyIn({ key }: PlannedCheck, record: ExecutionRecord): boolean {
    const blobs = Object.entries(record.files).map(([path, [blob]]) => [path, blob] as const);
    return this.makers.get(key)!(new Map(blobs)) === record.key;
  }

  /** What a build reads, the check reads through it. Tests that share their list of files share the answer. */
  private inputsOf({ command, footprint, seenAs }: Proposal, generators: Build[], builds: Command[]): InputFiles {
    const commands = [command, ...builds].map((each) => this.describe(each));
    const seenWhole = footprint.outputs.length > 0 && !seenAs ? builds : [];
    const name = JSON.stringify([
      generators.map(({ changed }) => changed),
      commands.map(({ setting }) => setting),
      seenWhole.length,
    ]);
    const known = getOrInsert(this.inputs, footprint.files, () => new Map<string, InputFiles>());
    return getOrInsert(known, name, () => {
      const paths = footprint.files.concat(
        generators.flatMap(({ changed }) => changed),
        commands.flatMap(({ inputs }) => inputs),
        seenWhole.flatMap((build) => this.footprintOf(build).files),
      );
      return new InputFiles(paths, this.input.change.subject.files);
    });
  }

  private buildsRead(proposal: Proposal, all: Build[]): Build[] | undefined {
    const { mode, analysis } = this.input;
    const read = mode === 'fast' && all.length > 0 ? readByCheck(proposal, analysis) : undefined;
    if (!read) return undefined;
    const needed = this.buildsFor({ ...proposal.command, needs: read.needs }, read.outputs).builds;
    // Another build of a project may take the place of one that was only reached through a need that is left out.
    if (!needed.every((build) => all.some(({ command }) => command.id === build.id))) return undefined;
    const kept = all.filter(({ command }) => command.generates ?? needed.some(({ id }) => id === command.id));
    return kept.length < all.length ? kept : undefined;
  }

  private buildsFor(command: Command, outputs: Footprint['outputs']): ReturnType<typeof buildsFor> {
    return buildsFor(command, outputs, this.input.analysis.model, (project) => this.footprintOf({ project }).outputs);
  }

  private footprintOf({ project }: { project: string }): Footprint {
    return getOrInsert(this.buildFootprints, project, () => this.input.analysis.footprintOfBuild(project));
  }

  private planBuild(build: Command): Build {
    if (!this.builds.has(build.id)) {
      const { analysis, change } = this.input;
      const { setting, inputs } = this.describe(build);
      // A step before a runner may compile the tests too, and the root's build any project.
      const tests = build.id.startsWith('pre') || analysis.graph.isRoot(build.project) ? analysis.filesUnder(build.project) : [];
      const upstream = this.buildsFor(build, this.footprintOf(build).outputs).builds.flatMap(
        (each) => this.footprintOf(each).files,
      );
      const files = unique([...this.footprintOf(build).files, ...upstream, ...inputs, ...tests]).toSorted();
      const key = digest(
        setting,
        files.map((path) => `${path} ${change.subject.files.get(path)}`),
      );
      this.builds.set(build.id, { command: build, key, changed: files.filter((path) => this.atBaseline.has(path)) });
    }
    return this.builds.get(build.id)!;
  }

  private describe(command: Command): Described {
    let known = this.perCommand.get(command);
    if (!known) {
      const { analysis, workspace } = this.input;
      const { root } = this.input.repository;
      const { subject } = this.input.change;
      const envFiles = unique(['.', command.cwd]).flatMap((folder) =>
        namesIn(noteRead(join(root, folder)))
          .filter((name) => /^\.env|\.env$/.test(name))
          .map((name) => `${folder}/${name}`),
      );
      // An Nx target's `envFile` may have any name.
      envFiles.push(
        ...command.envFiles
          .filter((path) => !/(^|\/)\.env|\.env$/.test(path) || !['.', command.cwd].includes(folderOf(path)))
          .filter((path) => existsSync(noteRead(join(root, path)))),
      );
      const { globs, variables, commands } = command.inputs;
      const printed = commands.map((line) => this.outputOf(line));
      const parts = {
        ...this.machine,
        'the command': command,
        ...(command.script && { "the package manager's settings": runSettingsOf(root, command.script.folder) }),
        'the installed packages': workspace.installed(analysis.graph.projects.get(command.project)!),
        ...Object.fromEntries([
          ...envFiles.toSorted().map((path) => [`the file ${path}`, this.onDisk(path) ?? null]),
          ...[...VARIABLES, ...variables].map((name) => [`the variable ${name}`, process.env[name]]),
          ...commands.map((line, index) => [`the output of ${line}`, printed[index]]),
        ]),
      };
      known = {
        setting: digest(parts),
        parts,
        inputs: globs.length > 0 ? [...subject.files.keys()].filter(matcher(globs)).filter((path) => !isGuardFile(path)) : [],
      };
      this.perCommand.set(command, known);
    }
    return known;
  }

  private outputOf(line: string): string {
    const { root } = this.input.repository;
    const options = { cwd: root, env: scriptEnvironment(root), timeoutMs: RUNTIME_INPUT_TIMEOUT_MS };
    return getOrInsert(this.outputs, line, () => printedBy(line, options));
  }

  private onDisk(path: string): string | undefined {
    const full = noteRead(join(this.input.repository.root, path));
    return isReadable(full) && statSync(full).isFile() ? digest(readFileSync(full, 'latin1')) : undefined;
  }
}

/** The variables that are set, of those that a test's or a command's own code names. */
function namedVariables({ command: { kind }, footprint }: Proposal): [name: string, value: string][] {
  const names = kind === 'test' || kind === 'command' ? (footprint.variables ?? []) : [];
  return names.filter((name) => !isOfMachine(name) && Object.hasOwn(process.env, name)).map((name) => [name, process.env[name]!]);
}
