// Python projects and uv workspaces. A unit is a folder with a manifest.
import { posix } from 'node:path';
import { foldersWith, type Tooling } from '@oguard/common';
import type { Unit, UnitCheck } from '@oguard/model';
import { mapInParallel, pathFrom } from '@oguard/os';
import { baseName, folderLookup, foldersUpFrom, isInside, languageOf, shellQuote, unique } from '@oguard/util';
import { findInterpreter, programFrom } from './environments/find.ts';
import { PRINT_VERSIONS, type PythonSettings } from './interpreter.ts';
import { normalName, pyprojectIn, requirementsOf, type Pyproject } from './pyproject.ts';
import { listTests, pluginsNamedIn, setsCoverageThreshold } from './pytest.ts';
import { RuffChecks } from './ruff/checks.ts';
import { TEST_FILE } from './test-names.ts';
import { typeCheckOf } from './type-check.ts';

const MANIFESTS = /^(pyproject\.toml|setup\.(py|cfg)|\.?pytest\.(ini|toml)|tox\.ini)$/;

function rootsIn(files: string[]): string[] {
  const roots = foldersWith(files, MANIFESTS);
  const loose = files.filter((path) => languageOf(path) && !roots.some((root) => isInside(path, root)));
  // Scripts beside a JavaScript package are no project of their own.
  const isMeant =
    !files.includes('package.json') || files.some((path) => /^(requirements[\w.-]*\.txt|conftest\.py|Pipfile)$/.test(path));
  const isLinted = loose.length > 0 && files.some((path) => /^\.?ruff\.toml$/.test(path));
  const all = isLinted || (isMeant && loose.some((path) => TEST_FILE.test(path))) ? ['.', ...roots] : roots;
  return all.filter((root) => files.some((path) => languageOf(path) && isInside(path, root)));
}

/** The folders that an install would put on the path. */
function sourceRoots(root: string, { tool }: Partial<Pyproject>, files: string[]): string[] {
  const declared = [
    tool?.setuptools?.['package-dir']?.[''],
    tool?.setuptools?.packages?.find?.where,
    tool?.poetry?.packages?.map?.(({ from }) => from),
    tool?.uv?.['build-backend']?.['module-root'],
    tool?.maturin?.['python-source'],
  ].flat();
  const src = posix.join(root, 'src');
  const usual =
    files.some((path) => languageOf(path) && isInside(path, src)) && !files.includes(`${src}/__init__.py`) ? 'src' : '.';
  const named = declared.filter((folder) => typeof folder === 'string');
  return (named.length > 0 ? named : [usual]).map((folder) => posix.join(root, folder).replace(/\/$/, ''));
}

export const pythonAdapter: Tooling['adapter'] = {
  async discover(repository) {
    const { files, read } = repository;
    const found = rootsIn(files).map((root) => {
      const manifest = pyprojectIn(root, read);
      const name = String(manifest.project?.name ?? manifest.tool?.poetry?.name ?? (root === '.' ? 'root' : root));
      return { root, manifest, name, sources: sourceRoots(root, manifest, files) };
    });
    const ownerOf = folderLookup(found.map(({ root }) => [root, root]));
    const ruffChecks = new RuffChecks(repository);
    let provisional = false;
    const units = await mapInParallel(found, async ({ root, manifest, name, sources }): Promise<Unit> => {
      const own = files.filter((path) => languageOf(path) && ownerOf(path) === root);
      const venv = await findInterpreter(root, repository);
      const settings: PythonSettings = { venv, paths: unique([...sources, ...found.flatMap((each) => each.sources)]) };
      const near = (path: string): string => pathFrom(root, path);
      const prefix = `PYTHONPATH=${shellQuote(settings.paths.map(near).join(':'))}`;
      const python = `${prefix} ${venv ? programFrom(root, venv) : 'python3'}`;
      const shared = {
        versions: [`${venv ? programFrom('.', venv) : 'python3'} -c ${shellQuote(PRINT_VERSIONS)}`],
        variables: ['PYTHONPATH', 'PYTHONOPTIMIZE', 'PYTHONWARNINGS', 'PYTEST_ADDOPTS'],
        settings,
      };
      const configFiles = files.filter(
        (path) =>
          (MANIFESTS.test(baseName(path)) && foldersUpFrom(root).includes(posix.dirname(path))) ||
          (own.includes(path) && baseName(path) === 'conftest.py'),
      );
      // What pytest lists depends on these, and reading them makes the guard ask again when one changes.
      configFiles.forEach(read);
      const nested = found.filter((other) => other.root !== root && isInside(other.root, root)).map((other) => other.root);
      const listed = own.length > 0 ? await listTests(repository, root, settings, nested) : { tests: [], exact: true };
      provisional ||= !listed?.exact;
      const tests = listed?.tests ?? own.filter((path) => TEST_FILE.test(path));
      const manifests = configFiles.filter((path) => baseName(path) !== 'conftest.py');
      const plugins = pluginsNamedIn(
        manifests.map((path) => read(path)!),
        [root, ...settings.paths],
      ).filter((path) => files.includes(path));
      const checks: UnitCheck[] = [];
      if (tests.length > 0)
        checks.push({
          ...shared,
          kind: 'test',
          provider: 'pytest',
          line: `${python} -m pytest`,
          focus: `${python} -m pytest {file}`,
          tests,
          configFiles: unique([...manifests, ...plugins]),
          settings: {
            ...settings,
            hasThresholds: setsCoverageThreshold([...manifests, posix.join(root, '.coveragerc')].map((path) => read(path) ?? '')),
          },
        });
      if (own.length > 0)
        checks.push({
          ...shared,
          kind: 'typecheck',
          provider: 'compile',
          eachFile: true,
          line: `${python} -m compileall -q .`,
          focus: `${python} -m py_compile {file}`,
        });
      const types =
        own.length > 0 && typeCheckOf(repository, { root, sources, own, holdsUnits: nested.length > 0 }, shared, prefix);
      if (types) checks.push(types);
      if (own.length > 0) checks.push(...ruffChecks.of({ root, nested, venv }));
      const needs = requirementsOf(manifest);
      const dependencies = found
        .filter((other) => other.root !== root && needs.includes(normalName(other.name)))
        .map((other) => other.name);
      return { name, root, dependencies, checks };
    });
    return { units, provisional };
  },
};
