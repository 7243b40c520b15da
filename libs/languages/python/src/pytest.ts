import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { lastWords } from '@oguard/common';
import type { CheckProvider, Execution, FileReport, Site } from '@oguard/model';
import { assetsDir, pathFrom, pathWithin, readJson } from '@oguard/os';
import { missingTool, runPython, type PythonSettings } from './interpreter.ts';

/** Gives what our plug-in wrote, which is nothing if pytest did not get as far as a session. */
export async function withPlugin(
  site: Site,
  cwd: string,
  settings: PythonSettings,
  job: 'LIST' | 'REPORT' | 'COVERAGE',
  args: string[],
): Promise<[Execution, unknown]> {
  const out = join(site.scratch, `${randomUUID()}.json`);
  const own = ['-m', 'pytest', '-p', 'oguard_pytest', '-o', `cache_dir=${join(site.scratch, 'cache')}`, '--color=no'];
  const run = await runPython(
    site,
    cwd,
    settings,
    [...own, ...args],
    { [`OGUARD_PYTEST_${job}`]: out, COVERAGE_FILE: join(site.scratch, 'coverage') },
    [assetsDir()],
  );
  const written = readJson(out);
  rmSync(out, { force: true });
  return [run, written];
}

/** The files that pytest would collect, without importing any. Undefined when it cannot say. */
export async function listTests(
  site: Site,
  root: string,
  settings: PythonSettings,
  nested: string[],
): Promise<{ tests: string[]; exact: boolean } | undefined> {
  const ignored = nested.map((folder) => `--ignore=${join(site.dir, folder)}`);
  // The change may be what keeps a conftest from loading.
  for (const flags of [[], ['--noconftest']]) {
    const [run, paths] = await withPlugin(site, root, settings, 'LIST', ['--collect-only', '-q', ...ignored, ...flags]);
    if (missingTool(run, 'pytest')) break;
    if (run.exitCode !== 0 || !Array.isArray(paths)) continue;
    const tests = (paths as string[]).flatMap((path) => pathWithin(site.dir, path) ?? []).toSorted();
    return { tests, exact: flags.length === 0 };
  }
  return undefined;
}

/** The files that may hold the plug-ins which these configs load for every test, by `-p` or by an entry point. */
export function pluginsNamedIn(configs: string[], folders: string[]): string[] {
  const names = configs.flatMap((text) => [
    ...Array.from(text.matchAll(/(?<![\w-])-p(?:["']\s*,\s*["']|\s*)([a-z_][\w.]*)/gi), (match) => match[1]!),
    ...Array.from(text.matchAll(/\bpytest11\b["']?[^\n]*(?:\n(?!\[)[^\n]+)*/g)).flatMap(([section]) =>
      Array.from(section.matchAll(/=\s*["']?([a-z_][\w.]*)/gi), (match) => match[1]!),
    ),
  ]);
  return names.flatMap((name) =>
    folders.flatMap((folder) => ['.py', '/__init__.py'].map((end) => posix.join(folder, name.replaceAll('.', '/') + end))),
  );
}

/** To pytest, a bracket in a path begins a test's parameters. Such a file is reached through the folder above that name. */
const argumentFor = (cwd: string, file: string): string => `./${pathFrom(cwd, file)}`.replace(/\/[^/]*\[.*/s, '');

export const pytest: CheckProvider = {
  async run({ cwd, settings }, files, site) {
    const args = [
      '-q',
      '--maxfail=0',
      '--continue-on-collection-errors',
      ...new Set(files.map((file) => argumentFor(cwd, file))),
    ];
    const [run, written] = await withPlugin(site, cwd, settings as PythonSettings, 'REPORT', args);
    const missing = missingTool(run, 'pytest');
    if (missing) return missing;
    if (run.exitCode === null) return { problem: { reason: 'pytest was ended by a signal', nextAction: 'Check again.' } };
    const reports = ((written ?? []) as FileReport[]).map((each) => ({
      ...each,
      file: pathWithin(site.dir, each.file) ?? each.file,
    }));
    const isExplained =
      run.exitCode === 1 &&
      reports.some(({ tests, errors }) => errors.length > 0 || tests.some(({ status }) => status === 'failed'));
    if (run.exitCode === 0 || isExplained) return { files: reports };
    // A conftest that does not load ends the run before any test.
    const message = /^E +(.+)(?![^]*^E )/m.exec(lastWords(run))?.[1] ?? lastWords(run);
    const stack = lastWords(run).replace(/^(?=[\w.][^\s:]*\.py:\d+)/gm, `${join(site.dir, cwd)}/`);
    return { files: reports, errors: [{ message, stack }] };
  },
};

/** Whether these configs have every run of pytest measure coverage, and hold it to a threshold. */
export function setsCoverageThreshold(configs: string[]): boolean {
  const text = configs.join('\n').replace(/^\s*[#;].*/gm, '');
  return /--cov(?![\w-])/.test(text) && /--cov-fail-under|\bfail_under\b/.test(text);
}

/** The whole suite under pytest-cov. A missed threshold is told in the words that JavaScript's runners use. */
export const pytestCoverage: CheckProvider = {
  async run({ cwd, settings }, _files, site) {
    const [run] = await withPlugin(site, cwd, settings as PythonSettings, 'COVERAGE', ['-q', '--maxfail=0']);
    if (run.exitCode === 0) return {};
    const [, least, total] =
      /^FAIL Required test coverage of ([\d.]+%) not reached\. Total coverage: ([\d.]+%)/m.exec(run.stdout) ?? [];
    const message = total ? `Coverage for lines (${total}) does not meet the threshold (${least})` : lastWords(run);
    return missingTool(run, 'pytest') ?? { errors: [{ message }] };
  },
};
