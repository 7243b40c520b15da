// What an answer to a question covers, from the trees that the question was asked about.
import type { Covered, DecisionCover, TreeDiff } from '@oguard/model';
import type { Repository, Shown } from '@oguard/store';
import { groupBy, topicOf } from '@oguard/util';
import { Differ } from './differ.ts';
import type { Fitting } from './fit.ts';

/** A finding of an earlier release names only its baseline's commit, and mostly the tree that it was shown on. */
const coveredBy = ({ covers, baseline, input_hash }: Shown): Covered | undefined =>
  covers ?? (baseline && input_hash && input_hash.length === baseline.length ? { from: baseline, to: input_hash } : undefined);

const filesOf = ({ covers, file }: Shown): string[] => covers?.files ?? (file === undefined ? [] : [file]);

function reachOf({ covers, severity, rule_id }: Shown): DecisionCover['reach'] {
  if (severity === undefined) return 'request';
  // An earlier release did not store it, but a question about the scope was always about the whole file.
  return (covers ? covers.files : rule_id.startsWith('scope.')) ? 'files' : 'finding';
}

export class Covers {
  private readonly decisions;
  /** By topic: the latest approval, and the finding as it was then. */
  private readonly approved = new Map<string, { id: string; at: number; finding: Shown }>();

  constructor(
    private readonly repository: Repository,
    private readonly fitting: Fitting,
    private readonly differ = new Differ(repository),
  ) {
    const { findings } = repository.store;
    this.decisions = findings.decisions();
    for (const approval of findings.approvals().toReversed())
      for (const finding of this.findingsOf(approval))
        this.approved.set(topicOf(finding), { id: approval.id, at: approval.at, finding });
  }

  /** Undefined for an id that nobody was shown. `now` is the tree of the work as it stands. */
  async of(id: string, now?: string): Promise<DecisionCover | undefined> {
    const shown = this.repository.store.findings.get(id);
    if (!shown) return undefined;
    const findings = this.findingsOf(shown);
    const diffs: TreeDiff[] = [];
    for (const group of groupBy(findings, (each) => `${coveredBy(each)?.from} ${coveredBy(each)?.to}`).values()) {
      const covered = coveredBy(group[0]);
      const diff = covered && (await this.diff(covered.from, covered.to, group.flatMap(filesOf)));
      if (diff) diffs.push(diff);
    }
    const own = coveredBy(shown);
    const mask = this.differ.masker();
    return {
      id,
      decision: this.decisions.get(id),
      reach: reachOf(shown),
      findings: findings.map(({ message, evidence = '', file = '', line = 1 }) => {
        return { message: mask.text(message), evidence: mask.text(evidence), file, line };
      }),
      diffs,
      sinceApproval: await this.sinceApproval(shown),
      later: now && own?.files ? await this.diff(own.to, now, own.files) : undefined,
    };
  }

  /** A request stands for the findings that it would settle. */
  private findingsOf(shown: Shown): Shown[] {
    if (shown.severity !== undefined) return [shown];
    if (shown.rule_id === 'command.dangerous') return [];
    const all = [...(shown.excuses ?? []), ...this.repository.store.findings.askedUnder(shown.id)];
    return [...new Map(all.map((each) => [topicOf(each), each])).values()];
  }

  private async sinceApproval(shown: Shown): Promise<DecisionCover['sinceApproval']> {
    const earlier = this.approved.get(topicOf(shown));
    if (!earlier || earlier.finding.id === shown.id || this.decisions.get(shown.id) === 'approved') return undefined;
    const [then, now] = [coveredBy(earlier.finding), coveredBy(shown)];
    if (!then || !now) return undefined;
    const diff = await this.diff(then.to, now.to, [...filesOf(earlier.finding), ...filesOf(shown)]);
    return diff && { id: earlier.id, at: earlier.at, diff };
  }

  /** Undefined if the files are the same in both trees. */
  private async diff(from: string, to: string, files: string[]): Promise<TreeDiff | undefined> {
    if (from === to) return undefined;
    const paths = new Set(files);
    const diff = await this.differ.between({ ...this.fitting, from, to, wants: (path) => paths.has(path) });
    return diff.isGone || diff.files.length > 0 ? diff : undefined;
  }
}
