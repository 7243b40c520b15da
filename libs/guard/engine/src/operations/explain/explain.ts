import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { ruleIdsOf } from '@oguard/contract';
import type { Analysis } from '@oguard/impact';
import type { Explanation, Violation } from '@oguard/model';
import { pathWithin } from '@oguard/os';
import type { Repository } from '@oguard/store';
import { baseName, GuardError, inKnownCase, nearest } from '@oguard/util';
import { BUILT_IN_RULES } from '@oguard/verdict';
import { inspect } from '../../inspection/inspect.ts';
import type { Question } from '../../inspection/question.ts';
import { makePlan } from '../../pipeline/plan.ts';
import { compileContract } from '../contracts/compile-contract.ts';
import { lastVerdict } from '../verdicts/last-verdict.ts';
import { explainLine } from './line.ts';
import { explainRule } from './rule.ts';
import { Topics } from './topics.ts';

/** An editor may add the column. */
const LINE_NUMBER = /:(\d+)(?::\d+)?$/;

/** Why a check would treat a file, a test, a check, a rule, a criterion or a finding as it does. It runs no check. */
export async function explain(
  repository: Repository,
  given: string,
  asked: Question & { full?: boolean | undefined },
): Promise<Explanation> {
  const question = { ...asked, forReading: true };
  const inspection = await inspect(repository, question);
  const ids = [...inspection.contract.acceptance.map(({ id }) => id), ...ruleIdsOf(inspection.policy.provisions, BUILT_IN_RULES)];
  const subject =
    pathOf(repository.root, inspection.analysis, question.cwd, given) === undefined ? inKnownCase(given, ids) : given;
  const last = lastVerdict(repository);
  const verdict = last && 'verdict' in last ? last.verdict : undefined;
  const findingsWhere = (wanted: (violation: Violation) => boolean): Violation[] | null =>
    verdict?.violations.filter(wanted) ?? null;
  const blank = {
    schema_version: 1 as const,
    subject,
    mode: question.mode,
    baseline: inspection.change.baseline.commit,
    checks: [],
    checks_omitted: 0,
    skipped: [],
    findings: verdict ? [] : null,
  };
  const isCriterion = inspection.contract.acceptance.some(({ id }) => id === subject);
  const ruleOf = async (id: string): Promise<Explanation['rule']> =>
    explainRule(id, (await compileContract(repository, question)).rules);
  const isRule =
    ruleIdsOf(inspection.policy.provisions, BUILT_IN_RULES).includes(subject) ||
    inspection.contract.invariants.some(({ id }) => id === subject);

  const plan = await makePlan(inspection);
  const topics = new Topics(inspection, plan, question, asked.full === true);
  if (isCriterion) return { ...blank, type: 'criterion', ...(await topics.criterion(subject)) };
  if (isRule) {
    const findings = findingsWhere(({ rule_id }) => rule_id === subject);
    const check = inspection.contract.invariants.find(({ id }) => id === subject)?.check;
    return { ...blank, type: 'rule', rule: await ruleOf(subject), ...(await topics.check(check ?? subject)), findings };
  }
  const finding = verdict?.violations.find(({ id }) => id === subject);
  if (finding) {
    const source = verdict?.checks.find(({ input_hash }) => input_hash === finding.input_hash);
    const about = source ? await topics.check(source.id) : undefined;
    return { ...blank, type: 'finding', rule: await ruleOf(finding.rule_id), ...about, findings: [finding] };
  }
  const path = pathOf(repository.root, inspection.analysis, question.cwd, subject);
  if (path !== undefined) {
    const number = subject.endsWith(path) ? undefined : LINE_NUMBER.exec(subject)?.[1];
    const change = inspection.analysis.changes.find((each) => each.path === path);
    const line = number ? explainLine(repository.store, inspection.change.subject, path, Number(number), change) : undefined;
    return { ...blank, ...(await topics.file(path)), line, findings: findingsWhere(({ file }) => file === path) };
  }
  const about = await topics.check(subject);
  if (about) return { ...blank, type: 'check', ...about };
  const checkIds = [...plan.checks, ...plan.skipped].map(({ id }) => id);
  throw unknownSubject([...ids, ...checkIds], [...inspection.change.subject.files.keys()], question.cwd, subject);
}

/** A path may be given from the current folder or from the root, or inside a test's reference or id. */
function pathOf(root: string, analysis: Analysis, cwd: string, subject: string): string | undefined {
  const given = [
    subject,
    subject
      .split('::')[0]!
      .replace(/^test:/, '')
      .replace(LINE_NUMBER, ''),
  ];
  return given
    .flatMap((each) => [cwd, root].map((from) => pathWithin(root, resolve(from, each))))
    .find(
      (path) =>
        path &&
        (analysis.graph.tree.files.has(path) || analysis.changes.some((change) => change.path === path || change.from === path)),
    );
}

function unknownSubject(ids: string[], paths: string[], cwd: string, subject: string): GuardError {
  const name = nearest(baseName(subject), paths.map(baseName));
  const close =
    nearest(subject, ids) ??
    nearest(
      subject,
      paths.filter((path) => baseName(path) === name),
    ) ??
    paths.find((path) => baseName(path) === name);
  if (existsSync(resolve(cwd, subject)))
    return new GuardError(
      'unknown-subject',
      `${subject} is a folder, is ignored by git, or is outside the repository.`,
      'Name a file that git can see.',
    );
  return new GuardError(
    'unknown-subject',
    `${subject} is not a file, a test, a check, a rule, a criterion or a finding of the last verdict.`,
    close ? `Did you mean ${close}?` : '`oguard plan` lists the checks, and `oguard contract` the rules and criteria.',
  );
}
