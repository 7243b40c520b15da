// ngc-check.mjs REPORT NGC-ARGUMENTS: what `ngc` would say, by the repository's own compiler. With `-` for REPORT, it only reads the config.
// After any error in the TypeScript, `ngc` itself looks at no template. So an old error would hide every new one there.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CheckReport, CodeError } from '@oguard/model';
import type TypeScript from 'typescript';

type Diagnostics = readonly TypeScript.Diagnostic[];
type Options = TypeScript.CompilerOptions;
type Stage = 'TsOption' | 'NgOption' | 'TsSyntactic' | 'TsSemantic' | 'NgStructural' | 'NgSemantic';
type Program = Record<`get${Stage}Diagnostics`, () => Diagnostics>;

/** The part of `@angular/compiler-cli` that is used here. */
interface Compiler {
  readConfiguration(project: string, given: Options): { rootNames: string[]; options: Options; errors: Diagnostics };
  createCompilerHost(from: { options: Options }): TypeScript.CompilerHost;
  createProgram(from: { rootNames: string[]; options: Options; host: TypeScript.CompilerHost }): Program & {
    emit(): { diagnostics: Diagnostics };
  };
}

/** Flags that `ngc` takes beside the compiler's. They are about translations, which a check does not merge. */
const OWN_FLAG = /^--(i18nFile|i18nFormat|locale|missingTranslation)(=|$)/;

const [reportPath, ...words] = process.argv.slice(2) as [string, ...string[]];
const args = words.filter((word, index) => !OWN_FLAG.test(word) && !OWN_FLAG.test(words[index - 1]?.replace(/.*=.*/, '') ?? ''));

const entry = createRequire(resolve('package.json')).resolve('@angular/compiler-cli');
const ts = createRequire(entry)('typescript') as typeof TypeScript;
const angular = (await import(pathToFileURL(entry).href)) as Compiler;

const errorsAmong = (...lists: Diagnostics[]): Diagnostics =>
  lists.flat().filter(({ category }) => category === ts.DiagnosticCategory.Error);

function check(): { errors: Diagnostics; incomplete: boolean } {
  const given = ts.parseCommandLine(args);
  const { rootNames, options, errors: ofConfig } = angular.readConfiguration(given.options.project ?? '.', given.options);
  const unusable = errorsAmong(given.errors, ofConfig);
  if (unusable.length > 0 || reportPath === '-') return { errors: unusable, incomplete: true };

  const host = angular.createCompilerHost({ options });
  // With no folder for its output, it would write beside the sources.
  if (!options.outDir) host.writeFile = () => {};
  const program = angular.createProgram({ rootNames, options, host });
  const early = errorsAmong(
    program.getTsOptionDiagnostics(),
    program.getNgOptionDiagnostics(),
    program.getTsSyntacticDiagnostics(),
  );
  if (early.length > 0) return { errors: early, incomplete: true };
  const errors = errorsAmong(
    program.getTsSemanticDiagnostics(),
    program.getNgStructuralDiagnostics(),
    program.getNgSemanticDiagnostics(),
  );
  return { errors: errors.length > 0 || options.noEmit ? errors : errorsAmong(program.emit().diagnostics), incomplete: false };
}

/** Angular's own codes are stored as -99 and their digits. */
const messageOf = ({ code, messageText }: TypeScript.Diagnostic): string =>
  `${`TS${code}`.replace('TS-99', 'NG')}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;

function placed(diagnostic: TypeScript.Diagnostic): CodeError {
  // A template that is computed lies in no file, so its component stands for it.
  const isComputed = diagnostic.file!.fileName.endsWith(' template)');
  const { file, start = 0 } = (isComputed && diagnostic.relatedInformation?.find((each) => each.file)) || diagnostic;
  return {
    file: resolve(file!.fileName),
    line: file!.getLineAndCharacterOfPosition(start).line + 1,
    message: messageOf(diagnostic),
  };
}

const { errors, incomplete } = check();
const report: CheckReport = {
  diagnostics: errors.filter(({ file }) => file).map(placed),
  errors: errors.filter(({ file }) => !file).map((each) => ({ message: messageOf(each) })),
  incomplete,
};
if (reportPath !== '-') writeFileSync(reportPath, JSON.stringify(report));
for (const { file, line, message } of report.diagnostics!) process.stdout.write(`${file}:${line} error ${message}\n`);
for (const { message } of report.errors!) process.stdout.write(`error ${message}\n`);
process.exitCode = Math.min(1, errors.length);
