import type { CheckRecord, Verdict } from '@oguard/model';
import { clip } from '@oguard/util';

const LIMIT = 7900;
const WORST_FIRST: CheckRecord['status'][] = ['failed', 'unknown', 'flaky', 'pending', 'inherited'];
const STATES = ['violated', 'unknown', 'not_applicable', 'proven'];

const sizeOf = (value: object): number => Buffer.byteLength(JSON.stringify(value));

function withoutPassingChecks(full: Verdict): Verdict {
  const checks = full.checks.filter(({ status }) => status !== 'passed');
  return checks.length < full.checks.length ? { ...full, checks, omitted: { checks: full.checks.length - checks.length } } : full;
}

function withoutEachLine(full: Verdict): Verdict {
  if (!full.changed_lines) return full;
  const { files: _files, duration_ms: _duration, ...counts } = full.changed_lines;
  return { ...full, changed_lines: counts };
}

function withoutCovers(full: Verdict): Verdict {
  if (!full.violations.some(({ covers }) => covers)) return full;
  return { ...full, violations: full.violations.map(({ covers: _covers, ...violation }) => violation) };
}

/**
 * A verdict of under 8 kB, since an agent pays for each byte. Passing checks are only counted, and other lists are cut
 * from their least important end.
 */
export function compact(full: Verdict): Verdict {
  const brief = withoutPassingChecks(withoutEachLine(withoutCovers(full)));
  let size = sizeOf(brief);
  if (size <= LIMIT) return brief;
  const verdict = structuredClone(brief);
  const omitted = (verdict.omitted ??= {});
  verdict.checks.sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  const { impact } = verdict;
  // Least important first, each with the length that it keeps while a later one can still give way.
  const lists: [string, unknown[], number][] = [
    ['checks', verdict.checks, 2],
    ['impact.files', impact.files, 10],
    ['impact.symbols', impact.symbols, 10],
    ['compared_functions', verdict.compared_functions ?? [], 3],
    ['new_tests', verdict.new_tests ?? [], 3],
    ['pending', verdict.pending, 5],
    ['inherited', verdict.inherited, 3],
    ['impact.uncertainty', impact.uncertainty, 3],
    ['impact.public_boundaries', impact.public_boundaries, 10],
    ['impact.modules', impact.modules, 20],
    ['deferred_to_ci', verdict.deferred_to_ci, 5],
    ['not_checked', verdict.not_checked, 5],
    ['unverified_constraints', verdict.unverified_constraints, 3],
    ['receipt.limitations', verdict.receipt?.limitations ?? [], 3],
    ['receipt.blockers', verdict.receipt?.blockers ?? [], 2],
    ['approved', verdict.approved, 5],
    ['proofs', verdict.proofs, 5],
    ['violations', verdict.violations, 2],
    ['acceptance', verdict.acceptance, 100],
  ];
  for (const spare of [true, false]) {
    if (!spare) verdict.acceptance.sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
    for (const [name, list, kept] of lists) {
      const floor = spare ? kept : name === 'violations' ? 1 : 0;
      while (list.length > floor && size > LIMIT) {
        const cut = list.splice(list.length > 200 ? 200 : -1);
        omitted[name] = (omitted[name] ?? 0) + cut.length;
        // This errs low, so the whole is measured again only when it may fit.
        size -= sizeOf(cut);
        if (size <= LIMIT) size = sizeOf(verdict);
      }
    }
  }
  // Only a command for hundreds of files can be this long, and the guard repeats it in few words.
  for (const violation of size <= LIMIT ? [] : verdict.violations)
    Object.assign(violation, { reproduce: `oguard check --mode ${verdict.mode}`, command: clip(violation.command, 200) });
  return verdict;
}
