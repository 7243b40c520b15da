// Final mode keeps a test file's pass if all that changed since is the bodies of functions that it never entered.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { editedBodies, wasNeverEntered } from '@oguard/javascript';
import type { ExecutionRecord, Key, PlannedCheck, RecordDetail, Result, SeenInputs, StoppedReuse, Suite } from '@oguard/model';
import { isCi, isReadable, readText } from '@oguard/os';
import { baseName, digest, groupBy, isCode, isTestSide, listed, memoize, parseInput, unique } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { Keys } from '../keys/keys.ts';

const RERUN_SHARE = 0.03;

/** A place in a stack trace, with the name of its file. */
const PLACE = /(?<![\w.-])[\w.-]+\.[cm]?[jt]sx?(?=:\d)/g;
const MAY_HOLD_PLACE = /\.[cm]?[jt]sx?:\d/;
const SAVED_OUTPUT = /\.(txt|log|out)$|expected/i;
const LARGEST_SNAPSHOT = 8 << 20;

type ReuseInput = Pick<PlanInput, 'repository' | 'mode' | 'change' | 'analysis'>;

/** A pass on a tree that differs from today's only in files which its record traced. */
interface EarlierPass {
  record: ExecutionRecord;
  detail: RecordDetail;
  edited: string[];
}

/** Gives `reuse` to each check that may keep its result, and `audit` to those which run again to test that. */
export function planReuse(
  input: ReuseInput,
  keys: Keys,
  checks: PlannedCheck[],
): { checks: PlannedCheck[]; stopped: StoppedReuse[] } {
  const { repository, mode, change } = input;
  if (mode !== 'final' || isCi() || change.subject.id !== change.worktree || change.lender) return { checks, stopped: [] };
  const recorded = checks.filter(({ suite, obstacle }) => suite?.recorder && !obstacle);
  const stopped = unique(recorded.map(({ command }) => command.project)).flatMap(
    (project) => repository.store.records.stoppedReuse(project) ?? [],
  );
  const trusted = recorded.filter(({ command }) => !stopped.some(({ project }) => project === command.project));
  const planner = new ReusePlanner(input, keys);
  const planned = new Map([...groupBy(trusted, ({ command }) => command.id).values()].flatMap((own) => planner.plan(own)));
  return { checks: checks.map((check) => ({ ...check, ...planned.get(check) })), stopped };
}

function rerunShare(): number {
  const given = Number.parseFloat(process.env.OGUARD_RERUN_SHARE ?? '');
  return given >= 0 ? given : RERUN_SHARE;
}

/** It goes by the key, so that each edit draws anew, and a second check of one tree draws the same files. */
const isDrawn = ({ key }: PlannedCheck): boolean =>
  Number.parseInt(digest('rerun', key).slice(0, 6), 16) / 16 ** 6 < rerunShare();

const isFreshPass = (result: Result | undefined): result is Result =>
  result?.status === 'passed' && result.reuse === 'always' && !result.warm && !result.partial && !result.from;

class ReusePlanner {
  private readonly bodiesEditedSince = memoize((version: string) => {
    const [blob, path] = version.split('\0') as [string, string];
    const { repository, change } = this.input;
    const [before, after] = repository.trees.readBlobs([blob, change.subject.files.get(path)!]);
    return editedBodies(path, before!, after!);
  });

  /** What the runner itself loads, where no record sees it run: its config, plugins and global setup, with their imports. */
  private readonly runnersOwn = memoize((suite: Suite) => {
    const setup = suite.setup.flatMap(({ files }) => files).filter((path) => !suite.recorder!.setup?.includes(path));
    return this.input.analysis.walker(suite).from([...suite.configFiles, ...setup]);
  });

  /** The names of the files in which a snapshot or a fixture gives a line. */
  private readonly placesIn = memoize((path: string): string[] => {
    const full = resolve(this.input.repository.root, path);
    const text = isReadable(full) && statSync(full).size <= LARGEST_SNAPSHOT ? (readText(full) ?? '') : '';
    return MAY_HOLD_PLACE.test(text) ? unique(text.match(PLACE) ?? []) : [];
  });

  constructor(
    private readonly input: ReuseInput,
    private readonly keys: Keys,
  ) {}

  /** `checks` are those of one command. */
  plan(checks: PlannedCheck[]): [PlannedCheck, Partial<PlannedCheck>][] {
    const { results, records } = this.input.repository.store;
    if (checks[0]!.suite!.recorder!.barsReuse) return [];
    const passes = new Map(checks.map((check) => [check, this.passesOf(check)]));
    const open = checks.filter(({ key }) => !isFreshPass(results.get(key)));
    const holding = new Map(open.map((check) => [check, passes.get(check)!.find((pass) => this.holds(check, pass))]));

    // A body that never runs can still fail to compile. So some file has to load each edited module as it is now.
    const loaded = new Set<string>();
    const noteLoaded = ({ record, detail }: EarlierPass, paths = Object.keys(record.files)): void =>
      paths.forEach((path) => loaded.add(`${detail.pipeline} ${path}`));
    for (const [check, own] of passes)
      for (const pass of own) {
        const runsNow = !holding.get(check);
        noteLoaded(pass, runsNow ? undefined : Object.keys(pass.record.files).filter((path) => !pass.edited.includes(path)));
      }

    const msOf = memoize(({ id }: PlannedCheck) => records.track(id).durationMs ?? 0);
    return open
      .toSorted((a, b) => msOf(a) - msOf(b))
      .map((check) => {
        const pass = holding.get(check);
        if (!pass) return [check, { needsRecord: true }];
        const mustLoad = pass.edited.some((path) => !loaded.has(`${pass.detail.pipeline} ${path}`));
        const hasFailed = (results.get(check.key)?.status ?? 'passed') !== 'passed';
        if (!mustLoad && !hasFailed && !isDrawn(check)) {
          const reason = `it passed in a fresh run, and never entered the functions of ${listed(pass.edited)} that changed since`;
          return [check, { reuse: { key: pass.record.key as Key, reason } }];
        }
        noteLoaded(pass);
        const why = mustLoad ? 'to show that the edit loads' : 'as a sample of those that could be reused';
        return [
          check,
          { audit: mustLoad ? 'load' : 'sample', needsRecord: true, reason: `${check.reason}; it runs again ${why}` },
        ];
      });
  }

  private passesOf(check: PlannedCheck): EarlierPass[] {
    const { repository, change } = this.input;
    return (['final', 'fast'] as const).flatMap((shelf) => {
      const record = repository.store.records.execution(check.id, check.setting, shelf);
      if (!record?.passed || !this.keys.differsOnlyIn(check, record)) return [];
      const detail = repository.store.records.detail(check.id, shelf, record);
      const edited = Object.keys(record.files).filter((path) => record.files[path]![0] !== change.subject.files.get(path));
      return detail ? { record, detail, edited } : [];
    });
  }

  private holds(check: PlannedCheck, { record, detail, edited }: EarlierPass): boolean {
    const { repository, change, analysis } = this.input;
    const suite = check.suite!;
    const runnersOwn = this.runnersOwn(suite);
    const isUnentered = (path: string): boolean => {
      const [blob, ran] = record.files[path]!;
      const now = change.subject.files.get(path);
      if (now === undefined || runnersOwn.opaque?.how === 'a computed import' || runnersOwn.files.has(path)) return false;
      const bodies = this.bodiesEditedSince(`${blob}\0${path}`);
      if (!bodies?.every((body) => wasNeverEntered(body, ran, detail.unentered[path] ?? ''))) return false;
      // An inferred type may change with a body, and fail a file that imports it.
      const declarationsOf = (version: string): unknown => analysis.outlines.of(path, version, 'recorded')?.declarations;
      return !suite.recorder!.checksTypes || declarationsOf(blob) === declarationsOf(now);
    };
    if (detail.doubt !== undefined || edited.length === 0 || !edited.every(isUnentered)) return false;

    const result = repository.store.results.get(record.key as Key);
    const inputs = isFreshPass(result) && !result.sandboxed ? result.inputs : undefined;
    if (!inputs || inputs.surroundings || inputs.usesBuilds || check.builds.some(({ command }) => command.generates))
      return false;
    return check.changedInput?.(inputs) === undefined && !this.expectsLineOf(edited, check, inputs);
  }

  /** An edit moves the lines below it, also in functions that the test does enter. */
  private expectsLineOf(edited: string[], { ingredients }: PlannedCheck, { stamps }: SeenInputs): boolean {
    const seen = Object.keys(stamps).flatMap((input) => (/^(read|load) /.test(input) ? parseInput(input).path : []));
    // A key holds all of its project's loose files, whichever of them the test reads.
    const expected = (ingredients?.files ?? []).filter((path) => isTestSide(path) || SAVED_OUTPUT.test(path));
    const names = edited.map(baseName);
    return [...seen, ...expected].some((path) => !isCode(path) && this.placesIn(path).some((name) => names.includes(name)));
  }
}
