// JUnit XML, as Surefire and Gradle write it.
import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { badSetup, lastWords, outputOf, readXml, under } from '@oguard/common';
import type { CheckReport, CodeError, Execution, FileReport, Site } from '@oguard/model';
import { pathWithin, readText } from '@oguard/os';

export const CANNOT_RESOLVE =
  /offline mode|could not (be )?resolve|Plugin .* was not found|JAVA_HOME|No compiler is provided|matching toolchains?|Cannot find a Java installation/i;

export const NAME_THE_COMMAND = 'Give the command that runs these tests as `checks.test` in the policy.';

/** The file of each top-level class. */
export function classesIn(files: string[], dir: string): Map<string, string> {
  return new Map(
    files.flatMap((file) => {
      const text = readText(join(dir, file)) ?? '';
      const prefix = /^\s*package\s+([\w.]+)/m.exec(text)?.[1];
      const others = Array.from(text.matchAll(/^(?:(?:public|final|abstract) )*class (\w+)/gm), (match) => match[1]!);
      return [posix.parse(file).name, ...others].map((name) => [prefix ? `${prefix}.${name}` : name, file] as const);
    }),
  );
}

function compilerErrors(output: string, dir: string): CodeError[] {
  const errors = Array.from(
    output.matchAll(/^(?:\[ERROR\] )?(\/.+?\.java):(?:\[(\d+),\d+\] (?:error: )?|(\d+): error: )(.*)/gm),
    ([, file, maven, javac, message]) => ({
      file: pathWithin(dir, file!) ?? file!,
      line: Number(maven ?? javac),
      message: message!,
    }),
  );
  // Maven prints each twice.
  return [...new Map(errors.map((error) => [JSON.stringify(error), error])).values()];
}

/** The frames of a trace that lie in the test's file, or in the sources of its module or of one beside it, with their paths. */
function stackIn(trace: string, testFile: string, root: string, dir: string): string {
  const above = posix.dirname(root);
  const modules = [root, ...readdirSync(join(dir, above)).map((name) => posix.join(above, name))];
  const [testLine] = trace.split(`(${posix.basename(testFile)}:`)[1]?.split(')') ?? [];
  const inner = trace.split(`(${posix.basename(testFile)}:`)[0]!;
  const frames = Array.from(inner.matchAll(/\bat (?:\S*\/)?((?:\w+\.)*)[\w$]+\.[\w$<>]+\((\w+\.java):(\d+)\)/g)).flatMap(
    ([, folder, name, line]) => {
      const paths = modules.map((module) => join(dir, module, 'src/main/java', folder!.replaceAll('.', '/'), name!));
      return paths.filter(existsSync).map((path) => `${path}:${line}`);
    },
  );
  return [...frames.slice(0, 1), ...(testLine ? [`${join(dir, testFile)}:${testLine}`] : [])].join('\n');
}

/** Undefined when a report is cut short. */
function filesIn(folder: string, classes: Map<string, string>, root: string, dir: string): FileReport[] | undefined {
  const reports = new Map<string, FileReport>();
  for (const name of existsSync(folder) ? readdirSync(folder).filter((each) => /^TEST-.*\.xml$/.test(each)) : []) {
    const suite = readXml(readText(join(folder, name)));
    if (!suite) return undefined;
    // Surefire's `reportNameSuffix` follows a dash here, and stands in brackets after a class's name.
    const owner = name.slice('TEST-'.length, -'.xml'.length).split(/[$-]/)[0]!;
    for (const test of under(suite, 'testcase')) {
      const { classname = owner, name: title = '', time = '0' } = test.attributes;
      const [outer = '', ...nested] = classname.replace(/\(.*\)$/, '').split('$');
      const file =
        classes.get(outer) ?? classes.get(owner) ?? posix.join(root, 'src/test/java', `${owner.replaceAll('.', '/')}.java`);
      const report = reports.get(file) ?? reports.set(file, { file, tests: [], errors: [], durationMs: 0 }).get(file)!;
      const errors = [...under(test, 'failure'), ...under(test, 'error')].map(
        ({ attributes: { type = '', message = '' }, text }) => ({
          message: message.startsWith(type) ? message : `${type}: ${message}`,
          stack: stackIn(text, file, root, dir),
        }),
      );
      const status = errors.length > 0 ? 'failed' : under(test, 'skipped').length > 0 ? 'skipped' : 'passed';
      report.tests.push({ path: [...nested, title.replace(/\(\)$/, '') || outer], status, errors });
      report.durationMs! += Number(time.replaceAll(',', '')) * 1000 || 0;
    }
  }
  return [...reports.values()];
}

interface Build {
  tool: string;
  run: Execution;
  /** What the tool printed of its tests, which the reports must bear out. */
  said?: { ran: boolean; failed: boolean };
  /** Where the module's reports are, and its folder. */
  reports: string;
  root: string;
  classes: Map<string, string>;
}

export function reportOn({ tool, run, said, reports, root, classes }: Build, { dir }: Site): CheckReport {
  const files = filesIn(reports, classes, root, dir);
  if (!files || run.exitCode === null)
    return { problem: { reason: `${tool} did not finish its test report`, nextAction: 'Check again.' } };
  const diagnostics = run.exitCode === 0 ? [] : compilerErrors(outputOf(run), dir);
  if (diagnostics.length > 0) return { diagnostics, incomplete: true };
  const failing = files.filter(({ tests }) => tests.some(({ status }) => status === 'failed'));
  if (run.exitCode !== 0 && failing.length === 0) {
    const cause = outputOf(run)
      .split('\n')
      .find((line) => CANNOT_RESOLVE.test(line));
    if (cause === undefined || files.length > 0)
      return {
        files,
        errors: [{ message: /(\[ERROR\]|\* What went wrong:)\s*(.+)/.exec(outputOf(run))?.[2] ?? lastWords(run) }],
      };
    return badSetup({
      reason: `${tool} cannot build this offline: ${cause.replace(/^\W*(ERROR\] )?/, '').slice(0, 200)}`,
      nextAction: 'Run the reproduce command once, so that it fetches what it needs.',
    });
  }
  if ((said?.ran && files.length === 0) || (said?.failed && failing.length === 0))
    return {
      problem: {
        reason: `${tool} ran tests whose reports are not in ${pathWithin(dir, reports)}`,
        nextAction: NAME_THE_COMMAND,
      },
    };
  // A class that was asked for and holds no test is a helper.
  const empty = [...new Set(classes.values())].filter((file) => !files.some((each) => each.file === file));
  return { files: [...files, ...empty.map((file) => ({ file, tests: [], errors: [] }))] };
}
