// Starts each Python tool far enough to read its config. No test file is imported.
import { writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readToml, STARTS, trialOf, type Provider } from '@oguard/common';
import type { Execution, Site, Trial } from '@oguard/model';
import { readText } from '@oguard/os';
import { unique } from '@oguard/util';
import { missingTool, runPython, type PythonSettings } from './interpreter.ts';
import { normalName } from './pyproject.ts';
import { withPlugin } from './pytest.ts';

const NO_TESTS_COLLECTED = 5;
/** mypy exits 1 for errors in the code. */
const MYPY_GAVE_UP = 2;

const PRINT_ABSENT = `
import importlib.metadata, sys
for name in sys.argv[1:]:
    try:
        importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        print(name)
`;

function missing(run: Execution, module?: string): Trial | undefined {
  const problem = missingTool(run, module)?.problem;
  return problem && { outcome: 'missing', names: [run.exitCode === 127 ? 'python3' : module!], nextAction: problem.nextAction };
}

export const tryPython: Provider['trial'] = async ({ settings }, _tests, site) => {
  const run = await runPython(site, '.', settings as PythonSettings, ['-I', '-c', 'pass']);
  return missing(run) ?? trialOf('Python', run);
};

export const tryPytest: Provider['trial'] = async (check, tests, site) => {
  const settings = check.settings as PythonSettings;
  // One folder of tests leads pytest to a conftest of this unit's, and spares it a search of the rest.
  const first = tests.filter((path) => !path.includes('[')).slice(0, 1);
  const args = ['--collect-only', '-q', '--', ...first.map((path) => join(site.dir, posix.dirname(path)))];
  const [run] = await withPlugin(site, check.cwd, settings, 'LIST', args);
  const lacking = missing(run, 'pytest') ?? (await missingPackages(site, check.cwd, settings));
  return lacking ?? (run.exitCode === NO_TESTS_COLLECTED ? STARTS : trialOf('pytest', run));
};

export const tryMypy: Provider['trial'] = async (check, _tests, site) => {
  const settings = check.settings as PythonSettings;
  const empty = join(site.scratch, 'nothing_to_check.py');
  writeFileSync(empty, '');
  const config = settings.args![0] === '--config-file' ? settings.args!.slice(0, 2) : [];
  // A config may have it download the types that it lacks.
  const own = ['--no-install-types', '--interactive', '--no-color-output', '--cache-dir', join(site.scratch, 'mypy')];
  const run = await runPython(site, check.cwd, settings, ['-m', 'mypy', ...own, ...config, empty]);
  return missing(run, 'mypy') ?? (run.exitCode === MYPY_GAVE_UP || run.exitCode === null ? trialOf('mypy', run) : STARTS);
};

/** It is only looked for, since the one from PyPI downloads the real one when it first starts. */
export const tryPyright: Provider['trial'] = async ({ settings }, _tests, site) => {
  const asModule = await runPython(site, '.', settings as PythonSettings, ['-c', 'import pyright']);
  const lacking = missing(asModule, 'pyright');
  return lacking && (await site.exec(['sh', '-c', 'command -v pyright'])).exitCode !== 0 ? lacking : STARTS;
};

/** The packages that a unit needs on every platform, and that its interpreter lacks. */
async function missingPackages(site: Site, root: string, settings: PythonSettings): Promise<Trial | undefined> {
  const projectIn = (folder: string): { name?: unknown; dependencies?: unknown } =>
    readToml<{ project: object }>(readText(join(site.dir, folder, 'pyproject.toml'))).project ?? {};
  // The workspace's own are on the path, installed or not.
  const members = settings.paths.flatMap((path) => [path, posix.dirname(path)]).map((folder) => projectIn(folder).name);
  const own = new Set(members.map((name) => normalName(String(name))));
  const declared = projectIn(root).dependencies ?? readText(join(site.dir, root, 'requirements.txt'))?.split('\n') ?? [];
  const wanted = [declared]
    .flat()
    .filter((line) => typeof line === 'string')
    .flatMap((line) => /^([a-z\d][\w.-]*)\s*([[(<>=!~#][^;]*)?$/i.exec(line.trim())?.[1] ?? [])
    .filter((name) => !own.has(normalName(name)));
  if (wanted.length === 0) return undefined;
  const run = await runPython(site, root, settings, ['-c', PRINT_ABSENT, ...unique(wanted)]);
  const names = run.exitCode === 0 ? run.stdout.split(/\s+/).filter(Boolean) : [];
  const where = settings.venv ? posix.dirname(posix.dirname(settings.venv)) : 'a .venv, or for the python3 on the PATH';
  return names.length > 0 ? { outcome: 'missing', names, nextAction: `Install the dependencies into ${where}.` } : undefined;
}
