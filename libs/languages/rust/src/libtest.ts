// What Cargo and the test harness print.
import { resolve } from 'node:path';
import type { CodeError, Execution, FileReport, ReportedError } from '@oguard/model';
import { parseJson, pathWithin } from '@oguard/os';

interface Span {
  file_name: string;
  line_start: number;
  is_primary: boolean;
  label: string | null;
  expansion: { span: Span } | null;
}

interface CompilerMessage {
  message: { level: string; message: string; code: { code: string } | null; spans: Span[] };
}

/** An error inside a macro is placed where the macro was called. */
const outermost = (span: Span): Span => (span.expansion ? outermost(span.expansion.span) : span);

export function compilerErrors(stdout: string, dir: string, workspace: string): CodeError[] {
  const errors = stdout
    .split('\n')
    .filter((line) => line.startsWith('{"reason":"compiler-message"'))
    .flatMap((line) => (parseJson(line) as CompilerMessage | undefined)?.message ?? [])
    .flatMap(({ level, message, code, spans }): CodeError | [] => {
      const primary = spans.find((span) => span.is_primary);
      if (level !== 'error' || !primary) return [];
      const { file_name, line_start } = outermost(primary);
      return {
        file: pathWithin(dir, resolve(workspace, file_name)) ?? file_name,
        line: line_start,
        message: `${code ? `${code.code}: ` : ''}${message}${primary.label ? `\n${primary.label}` : ''}`,
      };
    });
  // A library is compiled once with its tests and once without.
  return [...new Map(errors.map((error) => [JSON.stringify(error), error])).values()];
}

const STATUSES = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' } as const;

/** Undefined when no harness ran. `complete` is false if it ended early, or its lines do not add up to its own count. */
export function testsIn(stdout: string, workspace: string): { tests: FileReport['tests']; complete: boolean } | undefined {
  if (!/^running \d+ tests?$/m.test(stdout)) return undefined;
  const outputs = new Map(
    Array.from(
      stdout.matchAll(/^---- (.+) stdout ----\n([^]*?)(?=^---- .+ stdout ----$|^failures:\n(?: {4}.+\n)+\ntest result: )/gm),
      (match) => [match[1]!, match[2]!],
    ),
  );
  const errorOf = (name: string): ReportedError => {
    const text = outputs.get(name) ?? '';
    const panic = /panicked at (.+?):(\d+):\d+:\n([^]*?)(?=^note: run with|(?![^]))/m.exec(text);
    return panic
      ? { message: panic[3]!.trim(), stack: `${resolve(workspace, panic[1]!)}:${panic[2]}` }
      : { message: text.trim() || 'failed' };
  };
  const own = stdout.replace(/^failures:$[^]*?(?=^test result: )/gm, '');
  const lines = own.matchAll(/^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\. (ok|FAILED|ignored)\b/gm);
  const tests = Array.from(lines, ([, name, word]) => {
    const status = STATUSES[word as keyof typeof STATUSES];
    // An edit above a documented example does not make it another test.
    const documented = /^(\S+) - (.*?) ?\(line \d+\)$/.exec(name!);
    const path = documented ? [documented[1]!, `the example of ${documented[2] || 'the module'}`] : name!.split('::');
    return { path, status, errors: status === 'failed' ? [errorOf(name!)] : [] };
  });
  const summaries = [...stdout.matchAll(/^test result: \w+\. \d+ passed; (\d+) failed/gm)];
  const failed = summaries.reduce((sum, match) => sum + Number(match[1]), 0);
  const allEnded = summaries.length >= (own.match(/^running \d+ tests?$/gm)?.length ?? 1);
  return { tests, complete: allEnded && failed === tests.filter(({ status }) => status === 'failed').length };
}

/** Of a run of several packages, with both its streams in `stdout`, the part in which one crate's tests ran. */
export function partOf(run: Execution, crate: string): Execution {
  const [building = '', ...parts] = run.stdout.split(/^(?= +(?:Running .*\(.*\)|Doc-tests \S+)$)/m);
  const heading = new RegExp(`^ +(Running .*[/\\\\]${crate}-[0-9a-f]+(\\.exe)?\\)|Doc-tests ${crate})\\n`);
  const own = parts.filter((part) => heading.test(part)).join('');
  if (own === '' || run.exitCode === null) return { ...run, stderr: building.replace(/^\{.*\n/gm, '') };
  const hasFailed = /^error: (doc)?test failed/m.test(own);
  return { ...run, stdout: building + own, stderr: own, exitCode: hasFailed ? run.exitCode : 0 };
}
