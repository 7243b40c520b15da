import { reproduceLine } from '@oguard/javascript';
import type { ChangedFile, ExplainedCheck, Explanation, PlannedCheck, Skipped } from '@oguard/model';
import { reviewResults } from '@oguard/proof';
import { ResultCache } from '@oguard/runner';
import { isNamedAsTest } from '@oguard/util';
import { factsBeforeRuns } from '../../facts/gather.ts';
import { lookupsFor } from '../../facts/lookups.ts';
import type { Inspection } from '../../inspection/inspect.ts';
import type { Question } from '../../inspection/question.ts';
import type { InspectedPlan } from '../../pipeline/plan.ts';
import { reviewInputFor } from '../../pipeline/review-input.ts';
import { cacheStatus } from './cache.ts';
import { chainsTo, chainsToCheck } from './chains.ts';

const MOST_CHECKS = 5;

type Checks = Pick<Explanation, 'checks' | 'checks_omitted' | 'skipped'>;

/** What one plan has to say about a check, a file or a criterion. */
export class Topics {
  private readonly planned: PlannedCheck[];

  constructor(
    private readonly inspection: Inspection,
    private readonly plan: InspectedPlan,
    private readonly question: Question,
    private readonly full: boolean,
  ) {
    this.planned = [...plan.checks, ...plan.metrics];
  }

  /** By its id, its command's, its kind, or a build that it needs. Undefined if there is no such check. */
  async check(name: string): Promise<Checks | undefined> {
    const { projects, named, builds } = this.inspection.analysis.model;
    const id = Object.hasOwn(named, name) ? named[name]!.id : name;
    const planned = this.planned.filter(
      (check) =>
        [check.id, check.command.id, check.command.kind].includes(id) || check.builds.some(({ command }) => command.id === id),
    );
    const skipped = this.plan.skipped.filter((each) => each.id === id || each.kind === id);
    if (planned.length + skipped.length > 0) return this.describe(planned, skipped);
    const idle = [...Object.values(named), ...Object.values(builds), ...projects.flatMap(({ commands }) => commands)].find(
      (command) => command.id === id,
    );
    const reason = 'nothing in the change, the contract or the policy calls for it';
    return idle && { checks: [], checks_omitted: 0, skipped: [{ id, files: [], reason }] };
  }

  async file(path: string): Promise<Checks & Pick<Explanation, 'type' | 'file'>> {
    const { repository, analysis } = this.inspection;
    const change = analysis.changes.find((each) => each.path === path || each.from === path);
    const { scope } = factsBeforeRuns(repository, this.inspection.change, this.inspection, this.plan, this.question);
    const own = this.planned.filter(({ files }) => files.includes(path));
    const seeing = change ? this.planned.filter((check) => !own.includes(check) && check.covers.includes(change.path)) : [];
    const reaching = new Set([path, ...analysis.dependantsOf([path])]);
    const skipped = this.plan.skipped.flatMap((each) => {
      const files = each.files.filter((file) => reaching.has(file));
      return files.length > 0 ? [{ ...each, files }] : [];
    });
    const isTest = isNamedAsTest(path) || own.some(({ command }) => command.kind === 'test');
    const chains = change || isTest ? [] : chainsTo(analysis, [path], analysis.changes);
    const where = (['sensitive', 'outside', 'unrelated'] as const).find((each) => change && scope[each].includes(change.path));
    return {
      type: isTest ? 'test' : 'file',
      file: {
        path,
        project: analysis.ownerOf(path),
        status: change?.status ?? 'unchanged',
        symbols: change?.symbols ?? [],
        cosmetic: change?.cosmetic ?? false,
        scope: where ?? (change && this.inspection.contract.scope.expected.length > 0 ? 'inside' : null),
        chains,
      },
      ...(await this.describe([...own, ...seeing], skipped, change && !isTest ? [change] : undefined)),
    };
  }

  async criterion(id: string): Promise<Checks & Pick<Explanation, 'criterion'>> {
    const { inspection, plan } = this;
    const { contractFiles, sessionId } = inspection.task;
    // From the results at hand, failures included.
    const { review } = reviewResults(
      await reviewInputFor(inspection, plan),
      new ResultCache(inspection.repository, 'fast', true),
    );
    const { criterion, state, evidence, witness, awaits } = review.criteria.find((each) => each.criterion.id === id)!;
    const { statement, require } = criterion;
    const files = require.flatMap((each) => ('test' in each ? (this.plan.referenced.get(each.test) ?? []) : []));
    const names = require.flatMap((each) => ('check' in each ? [each.check] : []));
    const bound = this.planned.filter(
      (check) =>
        check.id === witness?.check.id ||
        names.includes(check.id) ||
        names.includes(check.command.kind) ||
        (check.command.kind === 'test' && check.files.some((file) => files.includes(file) || awaits?.files.includes(file))),
    );
    const source = contractFiles.join(', ') || `session ${sessionId}`;
    return {
      criterion: {
        id,
        statement,
        require,
        state,
        evidence: lookupsFor(inspection.repository, inspection.change, inspection, plan).mask(evidence),
        source,
      },
      ...(await this.describe(bound, [])),
    };
  }

  private async describe(all: PlannedCheck[], skipped: Skipped[], changes?: ChangedFile[]): Promise<Checks> {
    const { inspection } = this;
    const { repository, mode, analysis } = inspection;
    const { root, store } = repository;
    const shown = this.full ? all : all.slice(0, MOST_CHECKS);
    const resultCache = new ResultCache(repository, mode, true);
    const traces = shown.length > 0 ? store.history.traces() : [];
    const checks: ExplainedCheck[] = [];
    for (const check of shown)
      checks.push({
        id: check.id,
        kind: check.command.kind,
        reason: check.reason,
        command: reproduceLine(root, check),
        origin: check.command.origin,
        cannot_run: check.obstacle?.reason,
        chains: await chainsToCheck(inspection, check, changes ?? analysis.changes),
        cache: cacheStatus(repository, inspection.change.subject.id, resultCache, traces, check),
      });
    return {
      checks,
      checks_omitted: all.length - shown.length,
      skipped: skipped.map(({ id, files, reason }) => ({ id, files, reason })),
    };
  }
}
