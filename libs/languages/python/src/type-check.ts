// Which type checker a unit has, and which of its files that looks at.
import { posix } from 'node:path';
import { readToml } from '@oguard/common';
import type { RepositoryView, UnitCheck } from '@oguard/model';
import { pathFrom } from '@oguard/os';
import { foldersUpFrom, isInside, matcher, parseJsonDocument, shellQuote, unique } from '@oguard/util';
import { programFrom } from './environments/find.ts';
import type { PythonSettings } from './interpreter.ts';

/** Nearer folders come first, and then this order. Pyright beside mypy is often there for the editor alone. */
const CONFIGS: [provider: 'mypy' | 'pyright', name: string, section: RegExp][] = [
  ['mypy', 'mypy.ini', /^\[mypy\]/m],
  ['mypy', '.mypy.ini', /^\[mypy\]/m],
  ['mypy', 'pyproject.toml', /^\[tool\.mypy\]/m],
  ['mypy', 'setup.cfg', /^\[mypy\]/m],
  ['pyright', 'pyrightconfig.json', /^/],
  ['pyright', 'pyproject.toml', /^\[tool\.pyright\]/m],
];

export interface Layout {
  root: string;
  sources: string[];
  /** Its Python files. */
  own: string[];
  holdsUnits: boolean;
}

/** The paths or globs that a config tells its checker to look at, from the repository's root. */
function namedIn(provider: 'mypy' | 'pyright', config: string, text: string): string[] {
  const key = provider === 'mypy' ? 'files' : 'include';
  type Section = Record<string, unknown> | undefined;
  const value = config.endsWith('.json')
    ? (parseJsonDocument(text, true).value as Section)?.[key]
    : config.endsWith('.toml')
      ? readToml<{ tool: Record<string, Section> }>(text).tool?.[provider]?.[key]
      : /^files\s*[=:](.*(?:\r?\n[ \t].*)*)/m.exec(text)?.[1];
  return [value]
    .flat()
    .flatMap((each) => (typeof each === 'string' ? each.split(',') : []))
    .filter((each) => each.trim() !== '')
    .map((each) => posix.join(posix.dirname(config), each.trim()).replace(/\/$/, ''));
}

/** Undefined if the config leaves the unit out. With no targets, the config says what is checked. */
function targetsOf(provider: 'mypy' | 'pyright', config: string, text: string, layout: Layout): string[] | undefined {
  const { root, sources, own, holdsUnits } = layout;
  const named = namedIn(provider, config, text);
  const namesModules = provider === 'mypy' && /^(packages|modules)\s*=/m.test(text);
  if (posix.dirname(config) === root && (named.length > 0 || namesModules)) return [];
  const checked = named.length > 0 && !namesModules && !named.includes('.') ? own.filter(matcher(named)) : own;
  if (checked.length === 0) return undefined;
  if (provider === 'pyright') return checked.length === own.length && !holdsUnits ? [root] : checked;
  // mypy's `exclude` does not hold for a file that is named to it, so it is given folders where that can be done.
  if (holdsUnits && sources.includes(root)) return own;
  const folders = unique([
    ...sources,
    ...named.filter((path) => own.some((file) => isInside(file, path)) && isInside(path, root)),
  ]);
  return folders.filter((path) => !folders.some((other) => other !== path && isInside(path, other)));
}

/** `base` is what the unit's checks share, and `prefix` sets `PYTHONPATH` for a person who runs the line. */
export function typeCheckOf(
  { read, has }: RepositoryView,
  layout: Layout,
  base: Pick<UnitCheck, 'variables'> & { versions: string[]; settings: PythonSettings },
  prefix: string,
): UnitCheck | undefined {
  const found = foldersUpFrom(layout.root)
    .flatMap((folder) => CONFIGS.map(([provider, name, section]) => ({ provider, section, config: posix.join(folder, name) })))
    .find(({ config, section }) => read(config) !== undefined && section.test(read(config)!));
  const targets = found && targetsOf(found.provider, found.config, read(found.config)!, layout);
  if (!found || !targets) return undefined;
  const { provider, config } = found;
  const near = (path: string): string => pathFrom(layout.root, path);
  const configFlags =
    posix.dirname(config) === layout.root ? [] : [provider === 'mypy' ? '--config-file' : '--project', near(config)];
  const args = [...configFlags, ...targets.map(near)];
  const { venv } = base.settings;
  const python = venv ? programFrom(layout.root, venv) : 'python3';
  const isInVenv = venv !== undefined && has(posix.join(posix.dirname(venv), 'pyright'));
  const program =
    provider === 'mypy'
      ? [python, '-m', 'mypy']
      : [...(isInVenv ? [python, '-m'] : []), 'pyright', ...(venv ? ['--pythonpath', python] : [])];
  return {
    ...base,
    kind: 'typecheck',
    provider,
    line: `${prefix} ${[...program, ...args.map(shellQuote)].join(' ')}`,
    // One that npm or the system installed is not among Python's packages.
    versions: [
      ...base.versions,
      ...(provider === 'pyright' && !isInVenv ? ['PYRIGHT_PYTHON_IGNORE_WARNINGS=1 pyright --version'] : []),
    ],
    configFiles: [config],
    settings: { ...base.settings, args },
  };
}
