// Whether a unit is linted and formatted with ruff, and how.
import { posix } from 'node:path';
import type { RepositoryView, UnitCheck } from '@oguard/model';
import { pathFrom } from '@oguard/os';
import { baseName, folderOf, foldersUpFrom, isInside, memoize, shellJoin, shellQuote, unique } from '@oguard/util';
import { programFrom } from '../environments/find.ts';
import { pyprojectIn, requirementsOf } from '../pyproject.ts';
import { CONFIG_NAMES, globsFor, PROVIDERS, type RuffCall, type RuffSettings, type Subcommand } from './call.ts';
import { configIn, configsOf } from './config.ts';
import { callsIn, type FoundCall } from './task-files.ts';

type View = Pick<RepositoryView, 'files' | 'read' | 'has'>;

export interface RuffUnit {
  root: string;
  /** The roots of the units inside it. */
  nested: string[];
  venv: string | undefined;
}

/** The program beside an environment's interpreter. */
export const ruffBeside = (venv: string): string => posix.join(posix.dirname(venv), venv.endsWith('.exe') ? 'ruff.exe' : 'ruff');

export class RuffChecks {
  private readonly callsIn = memoize((folder: string) => callsIn(folder, this.view));

  constructor(private readonly view: View) {}

  /** The repository's own calls come first. With none that judges the code, a config or a dependency implies `ruff check`. */
  of(unit: RuffUnit): UnitCheck[] {
    const found = foldersUpFrom(unit.root)
      .flatMap(this.callsIn)
      .flatMap((call) => narrowed(call, unit.root) ?? []);
    const gates = (subcommand: Subcommand): FoundCall[] => found.filter((call) => call.isGate && call.subcommand === subcommand);
    const linting = gates('check').length > 0 ? gates('check') : this.implied(unit, found);
    return [linting, gates('format')].filter((calls) => calls.length > 0).map((calls) => this.checkOf(calls, unit));
  }

  private implied(unit: RuffUnit, found: FoundCall[]): RuffCall[] {
    const { root, nested, venv } = unit;
    const { files, read, has } = this.view;
    const configs = configsOf({ cwd: root, flags: [] }, read);
    const isInUnit = (path: string): boolean => isInside(path, root) && !nested.some((other) => isInside(path, other));
    const inner = unique(files.filter((path) => CONFIG_NAMES.includes(baseName(path)) && isInUnit(path)).map(folderOf));
    const choosesRules = configs.some(({ table }) => ['lint', 'select', 'extend-select', 'ignore'].some((key) => key in table));
    const onlyFormats = found.length > 0 && found.every(({ subcommand }) => subcommand === 'format') && !choosesRules;
    // A call that judges other folders alone has left this one out on purpose.
    const isLeftOut =
      !configIn(root, read) &&
      foldersUpFrom(root).some((folder) => this.callsIn(folder).some((call) => call.isGate && call.subcommand === 'check'));
    if (onlyFormats || isLeftOut) return [];

    const isDeclared = (): boolean =>
      foldersUpFrom(root).some((folder) => requirementsOf(pyprojectIn(folder, read)).includes('ruff'));
    const call: RuffCall = { subcommand: 'check', cwd: root, flags: [], targets: [] };
    const isWhole =
      configs.length > 0 ||
      found.some(({ subcommand }) => subcommand === 'check') ||
      (isDeclared() && venv !== undefined && has(ruffBeside(venv)));
    if (isWhole) return [narrowed({ ...call, cwd: configs[0] ? folderOf(configs[0].path) : root }, root)!];
    const targets = inner.filter((folder) => configIn(folder, read)).map((folder) => pathFrom(root, folder));
    return targets.length > 0 ? [{ ...call, targets }] : [];
  }

  private checkOf(found: (RuffCall & { source?: string })[], { root, nested, venv }: RuffUnit): UnitCheck {
    const plain = found.map(({ subcommand, cwd, flags, targets, failsOnFix, only, except }): RuffCall => ({
      subcommand,
      cwd,
      flags,
      targets,
      failsOnFix,
      only,
      except,
    }));
    const calls = [...new Map(plain.map((call) => [JSON.stringify(call), call])).values()];
    const [{ subcommand, cwd }] = calls as [RuffCall];
    const own = venv !== undefined && this.view.has(ruffBeside(venv)) ? ruffBeside(venv) : undefined;
    const ruffIn = (folder: string): string => (own ? programFrom(folder, own) : 'ruff');
    const lineOf = (call: RuffCall): string => {
      const harmless = subcommand === 'check' ? ['--no-fix', '--no-fix-only'] : ['--diff'];
      const line = `${ruffIn(call.cwd)} ${shellJoin([subcommand, ...harmless, '--no-cache', ...call.flags, ...call.targets])}`;
      return call.cwd === cwd ? line : `(cd ${shellQuote(pathFrom(cwd, call.cwd))} && ${line})`;
    };
    const settingFiles = [
      ...foldersUpFrom(root).flatMap((folder) => CONFIG_NAMES.map((name) => posix.join(folder, name))),
      ...[...calls, { cwd: root, flags: [] }].flatMap((call) => configsOf(call, this.view.read).map(({ path }) => path)),
      ...found.flatMap(({ source }) => source ?? []),
    ];
    // The formatter also takes the code blocks of Markdown files.
    const takesProse = subcommand === 'format' && calls.some(({ only }) => !only);
    return {
      kind: 'lint',
      provider: PROVIDERS[subcommand],
      line: unique(calls.map(lineOf)).join(' && '),
      cwd,
      reads: globsFor(root, unique(settingFiles), takesProse ? ['ipynb', 'md'] : ['ipynb']),
      versions: [`${ruffIn('.')} --version`],
      settings: { venv, calls, others: nested } satisfies RuffSettings,
    };
  }
}

/** The part of a call that is about one unit. Undefined if it takes in nothing there. */
function narrowed<Call extends RuffCall>(call: Call, root: string): Call | undefined {
  const paths = (call.targets.length > 0 ? call.targets : ['.']).map((target) => posix.join(call.cwd, target));
  if (paths.includes(root)) return { ...call, targets: call.cwd === root ? [] : [pathFrom(call.cwd, root)] };
  // Ruff's excludes do not hold for a path that is named to it, unless it is told so.
  if (paths.some((path) => isInside(root, path)))
    return { ...call, flags: unique([...call.flags, '--force-exclude']), targets: [pathFrom(call.cwd, root)] };
  const inside = paths.filter((path) => isInside(path, root));
  return inside.length > 0 ? { ...call, targets: inside.map((path) => pathFrom(call.cwd, path)) } : undefined;
}
