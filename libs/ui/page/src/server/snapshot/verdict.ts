import { codeFrames, type LastVerdict } from '@oguard/engine';
import type { Repository } from '@oguard/store';
import { clip, pastable } from '@oguard/util';
import { meaningOf } from '@oguard/verdict';
import type { CheckView, VerdictView } from '../../snapshot.ts';

/** These keep the page small, whatever a tool printed. The counts stay whole. */
const MOST = { findings: 200, throws: 20, inherited: 100, command: 300, reproduce: 4000 };

export function verdictView(
  repository: Repository,
  { verdict, trace, at }: LastVerdict,
  outdated: string | undefined,
  { withCode = true } = {},
): VerdictView {
  const {
    checks,
    violations,
    acceptance: _acceptance,
    proofs: _proofs,
    reproduction: _reproduction,
    receipt: _receipt,
    shard: _shard,
    ...rest
  } = verdict;
  const throws = violations.flatMap(({ id, thrown_at }) => (thrown_at ? { ...thrown_at, id: `${id} threw` } : []));
  const frames = withCode ? codeFrames(repository, verdict, [...throws.slice(0, MOST.throws), ...violations]) : {};
  const traced = new Map(trace?.checks.map((check) => [check.id, check]));
  const started = at - verdict.duration_ms;
  const checkViews = checks.map(({ id, kind, project, status, cached, reused, command, log, duration_ms }): CheckView => {
    const { reason = '', covers = [], span, project: owner = project } = traced.get(id) ?? {};
    return {
      id,
      kind,
      project: owner,
      status,
      cached,
      reused,
      command: clip(command, MOST.command),
      log,
      reason,
      covers,
      durationMs: duration_ms,
      span: span && !cached ? [Math.round(span[0] - started), Math.round(span[1] - started)] : undefined,
    };
  });
  return {
    ...rest,
    at,
    outdated,
    other: trace?.other,
    // The change has each line's state.
    changed_lines: verdict.changed_lines && { ...verdict.changed_lines, files: [] },
    inherited: verdict.inherited.slice(0, MOST.inherited),
    findings: violations.slice(0, MOST.findings).map((each) => ({
      ...each,
      command: clip(each.command, MOST.command),
      reproduce: each.reproduce.length > MOST.reproduce ? `oguard check --mode ${verdict.mode}` : pastable(each.reproduce),
      frame: frames[each.id],
      thrownFrame: frames[`${each.id} threw`],
      meaning: meaningOf(each.rule_id),
    })),
    fileCount: verdict.impact.files.length,
    findingCount: violations.length,
    changes: trace?.changes ?? verdict.impact.files.map((path) => ({ path, status: 'modified', project: '', symbols: [] })),
    projects: trace?.projects ?? verdict.impact.modules.map((name) => ({ name, root: '.', uses: [] })),
    projectCount: trace?.projectCount ?? verdict.impact.modules.length,
    checks: checkViews,
    skipped: trace?.skipped ?? [],
  };
}
