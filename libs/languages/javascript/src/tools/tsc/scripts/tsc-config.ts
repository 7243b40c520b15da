// tsc-config.mjs CONFIG...: what the repository's own compiler says of those configs, and of the ones that they refer to.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type TypeScript from 'typescript';

const ts = createRequire(resolve('package.json'))('typescript') as typeof TypeScript;
const COMPONENTS = [{ extension: 'vue', isMixedContent: true, scriptKind: ts.ScriptKind.Deferred }];

const errors: TypeScript.Diagnostic[] = [];
const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: (error: TypeScript.Diagnostic) => void errors.push(error) };
const fileAt = (path: string): string => (ts.sys.directoryExists(path) ? resolve(path, 'tsconfig.json') : resolve(path));

const paths = new Set(process.argv.slice(2).map(fileAt));
for (const path of paths) {
  const config = ts.getParsedCommandLineOfConfigFile(path, {}, host, undefined, undefined, COMPONENTS);
  if (config) errors.push(...ts.getConfigFileParsingDiagnostics(config));
  for (const reference of config?.projectReferences ?? []) paths.add(fileAt(reference.path));
}
process.stdout.write(ts.formatDiagnostics(errors, ts.createCompilerHost({})));
process.exitCode = errors.length > 0 ? 1 : 0;
