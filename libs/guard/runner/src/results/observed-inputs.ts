// What is kept of a run's observed inputs: with each result, to tell when it is stale, and for the choice of tests.
import type { InputGroup, Job, Observed, SeenInputs, Stamps } from '@oguard/model';
import { InputStamps } from '@oguard/planner';
import type { Repository } from '@oguard/store';
import { digest, inputName, isBuildFolder, isCode, isInside, isToolConfig, parseInput } from '@oguard/util';

type Unit = Job['units'][number];

/** The observed inputs of one job. */
export class JobInputs {
  private readonly stamps: InputStamps;
  private readonly places: Map<string, number>;
  private readonly packages: SeenInputs['packages'];
  private readonly groups: { file: string; passed: boolean; own: Stamps; shared: Stamps }[] = [];

  constructor(
    private readonly repository: Repository,
    private readonly job: Job,
    private readonly observed: Observed,
  ) {
    this.stamps = new InputStamps(repository, job.worktree);
    this.places = new Map(job.observe?.known.map((path, place) => [path, place]));
    const { paths, stamp } = observed.packages;
    // A copy's packages are gone with it.
    if (paths.length === 0 || observed.inCopy) return;
    this.packages = { list: digest(paths), stamp };
    repository.store.records.putPackageFiles(this.packages.list, paths);
  }

  of(unit: Unit, passed: boolean): SeenInputs {
    const { runner, tests } = this.observed;
    const file = this.job.command.kind === 'test' ? unit.files[0] : undefined;
    const used = file === undefined ? Object.values(tests) : [tests[file]];
    const own = this.stamped(
      unit,
      used.flatMap((each) => each?.inputs ?? []),
    );
    const shared = this.stamped(unit, runner.inputs);
    // A module that no test was seen to load says little about any one of them.
    const telling = Object.entries(shared).filter(([input]) => file === undefined || parseInput(input).kind !== 'load');
    this.groups.push({ file: file ?? '', passed: passed && !unit.subset, own, shared: Object.fromEntries(telling) });

    const missedSome = this.job.observe?.blind || unit.unseen || [runner, ...used].some((each) => !each || each.unseen);
    const ignored = missedSome ? this.stamped(unit, [inputName('ignored', this.job.command.cwd)]) : {};
    return {
      stamps: { ...shared, ...own, ...ignored },
      packages: this.packages,
      usesBuilds: [runner, ...used].some((each) => each?.inputs.some((input) => this.isBuilt(input))) || undefined,
      surroundings: missedSome ? unit.surroundings : undefined,
    };
  }

  /** Call it after `of`. A run that fails, or leaves tests out, may have missed some, so it adds to what is known, where a passing one replaces it. */
  rememberForSelection(): void {
    const { command, copy, worktree } = this.job;
    const isOtherTree = copy !== undefined && (copy.tree !== worktree || copy.comparedWith !== undefined);
    if (isOtherTree || (command.kind !== 'build' && command.kind !== 'test')) return;
    const { records } = this.repository.store;
    const replaced = new Set(this.groups.filter(({ passed }) => passed).map(({ file }) => file));
    const earlier = records
      .inputGroups(command.id)
      .map(({ files, stamps }) => ({ files: files.filter((file) => !replaced.has(file)), stamps }));
    const fresh = this.groups.flatMap(({ file, own, shared }) => [own, shared].map((stamps) => ({ files: [file], stamps })));
    records.putInputGroups(command.id, merged([...earlier, ...fresh]));
  }

  private stamped(unit: Unit, inputs: string[]): Stamps {
    const { copy, worktree } = this.job;
    // What a copy has of the ignored files, it has from the working tree.
    const stampOf = (input: string): string =>
      (this.observed.inCopy || this.isContentInGit(input) ? undefined : this.observed.stamps[input]) ??
      this.stamps.of(input, copy?.tree ?? worktree);
    return Object.fromEntries(inputs.filter((input) => !this.isInKey(unit, input)).map((input) => [input, stampOf(input)]));
  }

  private isContentInGit(input: string): boolean {
    return /^(load|read) /.test(input) && this.stamps.isTracked(input);
  }

  private isInKey({ share = -1, absent }: Unit, input: string): boolean {
    const { kind, path } = parseInput(input);
    if (kind === 'ignored' || kind === 'history' || kind === 'list') return false;
    // An execution record says nothing of code that is read as text.
    const isText = kind === 'read' && isCode(path) && !isToolConfig(path);
    if (this.job.observe?.shares?.[share]?.[this.places.get(path) ?? -1] === '1' || absent?.includes(path)) return !isText;
    return this.isBuilt(input);
  }

  private isBuilt(input: string): boolean {
    const { path } = parseInput(input);
    const isOutput = ({ command }: Job['builds'][number]): boolean =>
      command.outputs.some((output) => isInside(path, output)) || (isInside(path, command.cwd) && isBuildFolder(path));
    return this.job.builds.some(isOutput) && !this.stamps.isTracked(input);
  }
}

function merged(groups: InputGroup[]): InputGroup[] {
  const byStamps = new Map<string, InputGroup>();
  for (const { files, stamps } of groups) {
    if (files.length === 0 || Object.keys(stamps).length === 0) continue;
    const name = JSON.stringify(stamps);
    byStamps.set(name, { files: [...new Set([...(byStamps.get(name)?.files ?? []), ...files])], stamps });
  }
  return [...byStamps.values()];
}
