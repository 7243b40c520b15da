import { delimiter, dirname, join, resolve } from 'node:path';
import { notInstalled } from '@oguard/common';
import type { CheckReport, Execution, Site } from '@oguard/model';

export interface PythonSettings {
  /** A virtual environment's interpreter, from the repository's root or absolute. Without one, `python3` is looked for on the PATH. */
  venv: string | undefined;
  paths: string[];
  args?: string[];
  /** For pytest: final mode runs the suite once more, whole, to measure its coverage. */
  hasThresholds?: boolean;
}

export const PRINT_VERSIONS =
  "import os,sys;print(sys.version,[sorted(n for n in os.listdir(p) if n.endswith('-info')) for p in sys.path if 'packages' in p and os.path.isdir(p)])";

/** The tree at hand goes first on the path. An editable install would otherwise give a copy of the baseline today's code. */
export function runPython(
  site: Site,
  cwd: string,
  { venv, paths }: PythonSettings,
  args: string[],
  env = {},
  more: string[] = [],
): Promise<Execution> {
  const path = [...paths.map((each) => join(site.dir, each)), ...more, process.env.PYTHONPATH].filter(Boolean).join(delimiter);
  const python = venv && resolve(site.home, venv);
  // As under `uv run` and `poetry run`, a test finds the environment's programs.
  const active = python && { PATH: [dirname(python), process.env.PATH].join(delimiter), VIRTUAL_ENV: dirname(dirname(python)) };
  // Python takes bytecode for current if its source has the same size, and the same time in whole seconds.
  return site.exec([python ?? 'python3', ...args], {
    cwd,
    env: { ...env, ...active, PYTHONPATH: path, PYTHONDONTWRITEBYTECODE: '1' },
  });
}

export function missingTool(run: Execution, module?: string): CheckReport | undefined {
  if (run.exitCode === 127) return notInstalled('python3');
  return module && new RegExp(`No module named '?${module}'?$`, 'm').test(run.stderr)
    ? notInstalled(module, `Install ${module} into the project's .venv, or for the python3 on the PATH.`)
    : undefined;
}
