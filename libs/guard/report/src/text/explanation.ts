// The text of `oguard explain`.
import type { Chain, ExplainedCheck, Explanation } from '@oguard/model';
import { counted, listed, oneLine } from '@oguard/util';
import { ruleText } from './contract.ts';
import { reproduceRow, section } from './layout.ts';
import { indent, labelled, ledBy, type Line } from './lines.ts';

const MOST_SOURCES = 10;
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
