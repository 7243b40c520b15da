// SARIF 2.1.0, which code scanning reads.
import type { ErrorDocument, Violation } from '@oguard/model';
import { pastable, REPORT_MARKS, unique, visible } from '@oguard/util';
import { meaningOf } from '@oguard/verdict';
import type { Log, ReportingDescriptor, Result, Run } from 'sarif';
import type { Judged } from './judged.ts';

/** In SARIF's plain text, brackets make a link and braces a placeholder. */
const plain = (text: string): { text: string } => ({
  text: visible(text)
    .replace(/[\\[\]]/g, (each) => (text.includes('](') ? `\\${each}` : each))
    .replace(/\{\d+\}/g, '{$&}'),
});

const uriOf = (path: string): string => Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');

export function sarif(outcome: Judged | ErrorDocument, version: string): string {
  const run = 'error' in outcome ? failedRun(outcome) : runOf(outcome);
  const rules = unique(run.results?.map(({ ruleId }) => ruleId!) ?? []).map(ruleOf);
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: REPORT_MARKS.tool, semanticVersion: version, rules } }, ...run }],
  };
  return JSON.stringify(log);
}

/** GitHub requires all three texts. */
const ruleOf = (id: string): ReportingDescriptor => ({
  id,
  shortDescription: { text: meaningOf(id) },
  fullDescription: { text: `${meaningOf(id)} As an error it blocks the change, and as a warning it asks for a look.` },
  help: plain(`Each finding ends with what to do next. To learn more about the rule, run: oguard explain ${id}`),
});

/** It has no `results`, since an empty list would say that all is well. */
const failedRun = ({ error }: ErrorDocument): Omit<Run, 'tool'> => ({
  invocations: [
    {
      executionSuccessful: false,
      toolExecutionNotifications: [
        { level: 'error', descriptor: { id: error.code }, message: plain(`${error.message} ${error.next_action}`) },
      ],
    },
  ],
});

function runOf({ verdict }: Judged): Omit<Run, 'tool'> {
  const { status, mode, next, complete, baseline, acceptance, drift, violations, impact } = verdict;
  return {
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: impact.uncertainty.map((doubt) => ({ level: 'note', message: plain(doubt) })),
      },
    ],
    results: violations.map(resultOf),
    properties: { status, mode, next, complete, baseline, acceptance, drift },
  };
}

function resultOf(violation: Violation): Result {
  const { id, rule_id, severity, basis, file, line, message, evidence, reproduce, next_action, needs_approval } = violation;
  return {
    ruleId: rule_id,
    level: severity === 'block' ? 'error' : 'warning',
    message: plain([message, ...(evidence === message ? [] : [evidence]), `Next: ${next_action}`].join('\n')),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(file), uriBaseId: '%SRCROOT%' },
          region: { startLine: Math.max(1, line) },
        },
      },
    ],
    partialFingerprints: { 'oguard/v1': id },
    properties: { basis, reproduce: pastable(reproduce), needs_approval: needs_approval === true },
  };
}
