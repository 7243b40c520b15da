// The interpreter's own compiler, and the type checkers that a project configures.
import { delimiter, join, resolve } from 'node:path';
import { badSetup, lastWords } from '@oguard/common';
import type { CheckProvider, CheckReport, CodeError, Execution } from '@oguard/model';
import { parseJson, pathWithin, workDirOf } from '@oguard/os';
import { missingTool, runPython, type PythonSettings } from './interpreter.ts';

const COMPILE = `
import sys
for path in sys.argv[1:]:
    try:
        compile(open(path, "rb").read(), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        print("%s:%d: error: %s: %s" % (path, getattr(error, "lineno", 1) or 1, type(error).__name__, getattr(error, "msg", error)))
`;

function diagnosticsIn(output: string, dir: string, cwd: string): CodeError[] {
  return Array.from(output.matchAll(/^(.+?\.pyi?):(?:(\d+):)?(?:\d+:)* error: (.*)/gm), ([, file, line = 1, message]) => ({
    file: pathWithin(dir, resolve(dir, cwd, file!)) ?? file!,
    line: Number(line),
    message: message!,
  }));
}

/** A checker exits 1 for errors in the code. With another status it has checked nothing. */
function reportOn(name: string, run: Execution, diagnostics: CodeError[]): CheckReport {
  if (run.exitCode === 0 || diagnostics.length > 0) return { diagnostics, incomplete: run.exitCode === 2 };
  return badSetup({
    reason: `${name} could not check the code: ${lastWords(run).split('\n').at(-1)}`,
    nextAction: 'Mend its configuration.',
  });
}

export const compile: CheckProvider = {
  async run({ settings }, files, site) {
    const run = await runPython(site, '.', settings as PythonSettings, ['-I', '-c', COMPILE, ...files]);
    return missingTool(run) ?? reportOn('python3', run, diagnosticsIn(run.stdout, site.dir, '.'));
  },
};

export const mypy: CheckProvider = {
  async run(check, _files, site) {
    const settings = check.settings as PythonSettings;
    const own = [
      '--no-pretty',
      '--no-color-output',
      '--cache-dir',
      join(workDirOf(site.dir), 'cache/mypy', encodeURIComponent(check.cwd)),
    ];
    const env = { MYPYPATH: settings.paths.map((path) => join(site.dir, path)).join(delimiter) };
    // mypy takes what is on PYTHONPATH for installed, and reports nothing in it.
    const run = await runPython(site, check.cwd, { ...settings, paths: [] }, ['-m', 'mypy', ...own, ...settings.args!], env);
    return missingTool(run, 'mypy') ?? reportOn('mypy', run, diagnosticsIn(run.stdout, site.dir, check.cwd));
  },
};

interface PyrightReport {
  generalDiagnostics: { file: string; severity: string; message: string; range?: { start: { line: number } } }[];
}

export const pyright: CheckProvider = {
  async run(check, _files, site) {
    const settings = check.settings as PythonSettings;
    // Even one that is installed in the environment looks for packages with the `python3` on the PATH.
    const args = [
      '--outputjson',
      ...(settings.venv ? ['--pythonpath', resolve(site.home, settings.venv)] : []),
      ...settings.args!,
    ];
    let run = await runPython(site, check.cwd, settings, ['-m', 'pyright', ...args], { PYRIGHT_PYTHON_IGNORE_WARNINGS: '1' });
    const missing = missingTool(run, 'pyright');
    if (missing)
      run = await site.exec(['pyright', ...args], {
        cwd: check.cwd,
        env: { PYTHONPATH: settings.paths.map((path) => join(site.dir, path)).join(delimiter) },
      });
    if (missing && run.exitCode === 127) return missing;
    // It goes on with its defaults after a config that it cannot read.
    if (run.exitCode !== 0 && run.exitCode !== 1) return reportOn('pyright', run, []);
    const errors = (parseJson(run.stdout) as PyrightReport | undefined)?.generalDiagnostics.filter(
      ({ severity }) => severity === 'error',
    );
    return reportOn(
      'pyright',
      run,
      (errors ?? []).map(({ file, message, range }) => ({
        file: pathWithin(site.dir, file) ?? file,
        line: (range?.start.line ?? 0) + 1,
        message,
      })),
    );
  },
};
