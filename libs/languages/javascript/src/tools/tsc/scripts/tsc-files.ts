// tsc-files.mjs FILE... -- TSC-ARGUMENTS: what `tsc` would say of those files alone, by the repository's own compiler.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type TypeScript from 'typescript';

const words = process.argv.slice(2);
const [files, args] = [words.slice(0, words.indexOf('--')), words.slice(words.indexOf('--') + 1)];

/** Undefined when only the program can say: TypeScript 7 has no such API, and a config may not load. */
function check(): { text: string; failed: boolean } | undefined {
  const ts = createRequire(resolve('package.json'))('typescript') as typeof TypeScript;
  const { options } = ts.parseCommandLine(args);
  const named = options.project && resolve(options.project);
  const path =
    named && ts.sys.directoryExists(named)
      ? resolve(named, 'tsconfig.json')
      : (named ?? ts.findConfigFile('.', (name) => ts.sys.fileExists(name)));
  const config = ts.getParsedCommandLineOfConfigFile(resolve(path!), options, {
    ...ts.sys,
    onUnRecoverableConfigFileDiagnostic() {},
  });
  if (!config || config.errors.length > 0) return undefined;
  const host = ts.createCompilerHost(config.options);
  host.jsDocParsingMode = ts.JSDocParsingMode?.ParseForTypeErrors;
  const program = ts.createProgram({
    rootNames: config.fileNames,
    options: config.options,
    projectReferences: config.projectReferences,
    host,
  });
  const early = [...program.getSyntacticDiagnostics(), ...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics()];
  const sources = files.flatMap((file) => program.getSourceFile(resolve(file)) ?? []);
  const diagnostics = early.length > 0 ? early : sources.flatMap((source) => program.getSemanticDiagnostics(source));
  return { text: ts.formatDiagnostics(diagnostics, host), failed: diagnostics.length > 0 };
}

let result: ReturnType<typeof check>;
try {
  result = check();
} catch {
  // The whole check follows.
}
process.stdout.write(result?.text ?? '');
process.exitCode = result
  ? 2 * Number(result.failed)
  : (spawnSync('tsc', [...args, '--pretty', 'false'], { stdio: 'inherit' }).status ?? 127);
