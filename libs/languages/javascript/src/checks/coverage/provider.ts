// A whole suite with its coverage thresholds, which no subset of its files can meet.
import type { CheckReport, Command, Failure, ToolDriver } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { clip, shellJoin, unique } from '@oguard/util';
import { asWritten } from '../lint/shared.ts';
import { provided } from '../provided/driver.ts';
import { withoutFlag } from '../../tools/arguments.ts';
import { runnerOf } from '../../tools/table.ts';

const REPORTS = '{scratch}/coverage';
const RAW_DATA = '{scratch}/raw-coverage';

/** Each tool's words for a missed threshold. */
const MISSED =
  /^.*?((?:Coverage for|Uncovered) .* (?:does not meet|exceeds?) .*threshold.*|(?:"\S+" )?coverage threshold for .* not met.*|Coverage data for .* was not found.*|[\d.]+% \w+ coverage does not meet threshold.*)$/gm;
/** The figure that was measured, as opposed to the threshold. */
const MEASURED = /(?<=(?:for|Uncovered) \w+) \((-?[\d.]+%?)\)(?= (?:does|exceed))|(?<=not met): ([\d.]+%)|^([\d.]+%) /;

const FAILS_WHOLE = 'The tests fail when they all run together, with coverage.';

/** The runner's own words. If it `measures` by itself, its reports go to the guard's folder. */
function runnerLine(command: Command, measures: boolean): string {
  const changed = runnerOf(command)?.coverage.argumentsOf(command, measures ? REPORTS : undefined);
  const { kept, added } = changed ?? { kept: command.args, added: [] };
  return [asWritten(command, [...command.launcher, ...kept]), ...added].join(' ');
}

/** A call of c8 or nyc, with the guard's folders in place of its own. */
function redirected(words: string[]): string {
  const at = words.findIndex((word) => /^(c8|nyc)$/.test(word));
  const end = at + (/^(check-coverage|report)$/.test(words[at + 1] ?? '') ? 2 : 1);
  const folders =
    words[at] === 'c8'
      ? `--reports-dir=${REPORTS} --temp-directory=${RAW_DATA}`
      : `--report-dir=${REPORTS} --temp-dir=${RAW_DATA}`;
  const rest = withoutFlag(words.slice(end), /^(-[ot]|--(reports?-dir|temp-dir(ectory)?))$/);
  return `${shellJoin(words.slice(at, end))} ${folders} ${shellJoin(rest)}`.trim();
}

function lineOf(command: Command): string {
  const { coverage, tool, line } = command;
  if (!coverage) return runnerLine(command, true);
  const { wrapper, after } = coverage;
  // A later step reads the runner's own report, from where the repository keeps it.
  if (wrapper.length === 0 || after.some((words) => words.includes('istanbul'))) return line;
  if (tool !== 'other') return [`${redirected(wrapper)} ${runnerLine(command, false)}`, ...after.map(redirected)].join(' && ');
  const written = [wrapper, ...after].map((words) => [shellJoin(words), redirected(words)] as const);
  return written.every(([text]) => line.includes(text))
    ? written.reduceRight((result, [text, ours]) => result.replace(text, () => ours), line)
    : line;
}

/** Lines that start with `at` are not compared with the baseline's, so a threshold that is missed there too is the same failure. */
function missedIn(output: string): Failure[] {
  return unique(Array.from(output.matchAll(MISSED), ([, text]) => text!.trim())).map((text) => {
    const measured = MEASURED.exec(text)?.slice(1).find(Boolean);
    return {
      level: 'diagnostic',
      message:
        text.replace(MEASURED, '').replace(/^[a-z]/, (first) => first.toUpperCase()) + (measured ? `\n  at ${measured}` : ''),
    };
  });
}

export const coverage: ToolDriver = {
  line: (command, ...rest) => (command.provided ? provided.line(command, ...rest) : lineOf(command)),
  plainWords: () => undefined,
  read(command, units, evidence) {
    const report = command.provided && (parseJson(evidence.report) as CheckReport | undefined);
    if (command.provided && (!report || report.problem)) return provided.read(command, units, evidence);
    const { exitCode, durationMs } = evidence;
    const output = report?.errors?.[0]?.message ?? evidence.output;
    const unnamed = runnerOf(command)?.coverage.missedIn?.(output);
    const missed: Failure[] = unnamed ? [{ level: 'diagnostic', message: unnamed }] : missedIn(output);
    const telling = output.split('\n').filter((text) => /Error\b|\bFAIL|not ok|✖|MISSING|^\(fail\)/.test(text));
    const otherwise: Failure = {
      level: 'run',
      message: [FAILS_WHOLE, ...telling.slice(0, 3).map((text) => `  at ${clip(text.trim(), 160)}`)].join('\n'),
    };
    const failures = exitCode === 0 ? [] : missed.length > 0 ? missed : [otherwise];
    return units.map(() => ({ status: exitCode === 0 ? 'passed' : 'failed', tests: [], failures, durationMs }));
  },
};
