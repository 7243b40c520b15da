// The text of `oguard explain`.
import type { BreakRecord, Chain, ExplainedCheck, ExplainedLine, Explanation } from '@oguard/model';
import { breakText, counted, listed, oneLine } from '@oguard/util';
import { comparisonText } from '../line-proof.ts';
import { ruleText } from './contract.ts';
import { reproduceRow, section } from './layout.ts';
import { indent, labelled, ledBy, type Line } from './lines.ts';

const MOST_SOURCES = 10;
const MOST_TESTS = 10;
const LINE_STATES: Record<ExplainedLine['state'], string> = {
  pinned: 'is pinned: a test noticed when it was broken',
  run: 'is run, but no test is known to notice when it breaks',
  not_run: 'is run by no test',
  unchanged: 'has not changed, and only changed lines are measured',
  cannot_run: 'holds no production code that can run',
  unmeasured: 'was not measured',
};
const SCOPES = {
  inside: 'The scope allows it.',
  outside: 'It is outside the declared scope.',
  unrelated: 'It is outside the scope, and no import links it to the rest of the change.',
  sensitive: 'It is in a sensitive area.',
};

const chainLines = ({ changed, symbols, steps }: Chain): Line[] =>
  steps.length === 0
    ? []
    : [
        labelled('changed', symbols.length > 0 ? `${changed} (${listed(symbols)})` : changed),
        ...steps.map(
          ({ file, line, specifier }) =>
            `  -> ${line === undefined ? `${file} reaches it by an alias, a build or a path that is gone` : `${file}:${line} imports '${specifier}'`}`,
        ),
      ];

function checkLines({ id, reason, command, origin, cannot_run, chains, cache }: ExplainedCheck): Line[] {
  const inputs = listed(cache.changed_inputs, 6);
  const changedInputs = cache.state === 'miss' ? `: ${inputs}` : `. It last ran for a change to: ${inputs}`;
  return section(ledBy('heading', 'Runs ', id), [
    labelled('why', reason),
    ...chains.flatMap(chainLines),
    ...(cannot_run ? [`cannot run: ${cannot_run}`] : []),
    labelled('cache', `${cache.state}, as ${cache.reason}${inputs ? changedInputs : ''}`),
    labelled('found in', origin),
    reproduceRow(command),
  ]);
}

function fileLines({ file, checks, skipped, type }: Explanation): Line[] {
  if (!file) return [];
  const { path, project, status, symbols, cosmetic, scope, chains } = file;
  const what = cosmetic ? ', in comments or layout alone' : symbols.length > 0 ? `: ${listed(symbols, 6)}` : '';
  const idle =
    type === 'test'
      ? 'No test command that was found runs it.'
      : status === 'unchanged'
        ? 'No test imports it.'
        : 'No check can see it.';
  return [
    oneLine(`${path}, in ${project}, is ${status}${what}`),
    ...(scope ? [SCOPES[scope]] : []),
    ...(checks.length + skipped.length === 0 && chains.length === 0 ? [idle] : []),
    ...section('The change reaches it', chains.flatMap(chainLines)),
  ];
}

function oneLineOfFile({ line: explained }: Explanation): Line[] {
  if (!explained) return [];
  const { line, state, reason, current, tests, breaks, compared } = explained;
  const nameOf = ({ file, name }: (typeof tests)[number]): string =>
    oneLine(name ? `${file}::${name}` : `${file}, outside its tests`);
  const outcomeOf = ({ outcome, noticed_by }: BreakRecord): string =>
    noticed_by ? `noticed by ${nameOf(noticed_by)}` : outcome === 'unnoticed' ? 'no test noticed' : 'no evidence either way';
  return section(`Line ${line} ${LINE_STATES[state]}${reason ? `, as ${reason}` : ''}.`, [
    ...tests.slice(0, MOST_TESTS).map((test) => labelled('run by', nameOf(test))),
    ...(tests.length > MOST_TESTS ? ['and more tests'] : []),
    ...breaks.map((each) => labelled('tried', `${breakText(each)}: ${outcomeOf(each)}`)),
    ...(state === 'run' && breaks.length === 0
      ? ['No break was tried: it only logs, a part of it never ran, or time was up.']
      : []),
    ...(compared ? [labelled('compared', comparisonText(compared))] : []),
    ...(current === false ? ['Other files have changed since. `oguard check --mode final` measures it again.'] : []),
    ...(state === 'unmeasured' ? ['`oguard check --mode final` measures the changed lines.'] : []),
  ]);
}

function ruleLines({ rule }: Explanation): Line[] {
  if (!rule) return [];
  const { id, meaning, severity, sources } = rule;
  return [
    `${id}: ${meaning}`,
    `Severity: ${severity.fast} in fast mode, ${severity.final} in final mode`,
    ...section('Comes from', [
      ...sources
        .slice(0, MOST_SOURCES)
        .map((source) => `${source.layer === 'default' ? 'built in' : source.layer}: ${ruleText(source).trim()}`),
      ...(sources.length > MOST_SOURCES ? [`and ${sources.length - MOST_SOURCES} more; \`oguard contract\` lists them`] : []),
    ]),
  ];
}

function criterionLines({ criterion }: Explanation): Line[] {
  if (!criterion) return [];
  const { id, statement, require, state, evidence, source } = criterion;
  const bindings = require.map((each) => ('test' in each ? `test ${each.test}` : `check ${each.check}`));
  return section(`${id} is ${state.replace('_', ' ')}: ${statement}`, [
    labelled('evidence', evidence),
    labelled('bound to', bindings.join(', ') || 'any test with its statement as a title'),
    labelled('from', source),
  ]);
}

export function explanationLines(explanation: Explanation): Line[] {
  const { mode, baseline, checks, checks_omitted, skipped, findings, rule } = explanation;
  const lines = [
    ...fileLines(explanation),
    ...oneLineOfFile(explanation),
    ...ruleLines(explanation),
    ...criterionLines(explanation),
    ...checks.flatMap(checkLines),
    ...(checks_omitted > 0 ? ['', `And ${counted(checks_omitted, 'more check')}; --full shows them.`] : []),
    ...skipped.flatMap(({ id, files, reason }) =>
      section(ledBy('heading', 'Skips ', files.length > 0 ? listed(files) : id), [labelled('why', reason)]),
    ),
    ...section(
      'In the last verdict',
      findings?.length === 0 && rule
        ? ['It did not fire.']
        : (findings ?? []).flatMap(({ severity, rule_id, file, line, message, next_action }) => [
            `${severity} ${rule_id}  ${file}:${line}  ${message}`,
            indent(labelled('next', next_action), 2),
          ]),
    ),
    '',
    `This is for ${mode} mode, against ${baseline.slice(0, 10)}.`,
  ];
  return lines[0] === '' ? lines.slice(1) : lines;
}
