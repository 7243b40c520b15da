// Whether a tool's result meets one of a directive's `accept` predicates.
import type { ToolResult } from '@oguard/model';
import type { Predicate } from '../record.ts';

/** The summary lines of runners, the most particular first. */
const PASSED = [
  /^[ \t]*Tests:?[ \t](?:.*?\D)??(\d+) passed/gm,
  /^(?:#|ℹ) pass\s+(\d+)/gm,
  /^[ \t]*(\d+) (?:tests? )?pass(?:ing|ed)?\b/gm,
  /^(?:=|test result:)(?:.*?\D)??(\d+) passed/gm,
];

function testsPassed(output: string): number {
  const counts = PASSED.map((summary) => Array.from(output.matchAll(summary), (match) => Number(match[1]))).find(
    (found) => found.length > 0,
  );
  return (counts ?? []).reduce((sum, count) => sum + count, 0);
}

function fieldAt(output: string, pointer: string): unknown {
  try {
    const steps = pointer
      .split('/')
      .slice(1)
      .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
    return steps.reduce(
      (value: unknown, step) =>
        (typeof value === 'object' && Object.hasOwn(value!, step) ? Reflect.get(value!, step) : undefined) as unknown,
      JSON.parse(output),
    );
  } catch {
    return undefined;
  }
}

/** `mask` is what the predicate's own text went through. */
export function holds(predicate: Predicate, result: ToolResult, mask: (text: string) => string): boolean {
  const output = result.output.replace(/\p{Cc}\[[\d;]*m/gu, '');
  const contains = (text: string): boolean => output.includes(text) || (text.includes('***') && mask(output).includes(text));
  switch (predicate.predicate) {
    case 'exit_code':
      return result.exitCode === predicate.equals;
    case 'tool_succeeded':
      return result.succeeded === (predicate.equals ?? true);
    case 'output_contains':
      return contains(predicate.text);
    case 'output_lacks':
      return !result.partial && !contains(predicate.text);
    case 'tests_passed_at_least':
      return testsPassed(output) >= predicate.count;
    default:
      return fieldAt(output, predicate.pointer) === predicate.equals;
  }
}
