// For rules about a package's exports and about schemas.
import { API_DIFF, type Boundaries, type Consumer } from '@oguard/model';
import { listed } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD, type Finding, type Reproducer } from '../finding.ts';

type Change = Boundaries['changes'][number];
type ShownFacts = Facts<'inPlace' | 'guard'>;
type ContainmentFacts = Facts<'contract' | 'privatePackages' | 'checkOutcomes' | 'postponed'>;

export function aboutBoundary(change: Change, facts: ShownFacts): Omit<Finding, 'nextAction'> {
  const { identity, file, line, message, evidence } = change;
  return { identity, file, line, message, evidence, reproduce: reproducerOf(change, facts) };
}

function reproducerOf({ kind, file, reproduce }: Change, { inPlace, guard }: ShownFacts): Reproducer {
  if (!reproduce) return { via: 'diff', path: file };
  // A witness is compiled against the working tree, which may not be what was judged.
  if (kind === 'api' && !inPlace) return VIA_GUARD;
  return { via: 'shell', line: reproduce.replace('{assets}', () => guard.assets) };
}

/** For a change that breaks consumers, or may. */
export function aboutBreak(change: Change, facts: ShownFacts & ContainmentFacts & Facts<'consumers'>): Finding {
  const consumers = facts.consumers.get(change) ?? [];
  const files = consumers.map(({ file }) => file);
  const base = {
    ...aboutBoundary(change, facts),
    consumers: consumers.map(({ file, line }) => `${file}:${line}`),
    message: files.length > 0 ? `${change.message} Used by ${listed(files, 2)}.` : change.message,
  };
  if (change.effect === 'suspected')
    return { ...base, basis: 'inference', nextAction: 'Nothing proves that a consumer breaks. Make sure that none does.' };
  const state = containment(change, consumers, facts);
  if (state === 'open')
    return {
      ...base,
      nextAction: 'Keep the old form working beside the new one, or ask a person, who answers with: oguard approve {id}',
      needsPerson: true,
      removal: change.imported?.state === 'removed' || change.removes === true,
    };
  const why =
    state === 'pending' ? 'its consumers are still being typechecked' : 'no consumer in the workspace fails to typecheck';
  return {
    ...base,
    severity: 'warn',
    provisional: state === 'pending',
    nextAction: `The package is private, and ${why}. Keep it if the objective needs it.`,
  };
}

/** A break is contained if nobody outside the workspace can be hurt, and the compiler shows that nobody inside is. */
function containment({ folder }: Change, consumers: Consumer[], facts: ContainmentFacts): 'contained' | 'pending' | 'open' {
  const { publicBoundaryChange, invariants } = facts.contract;
  if (folder === undefined || !facts.privatePackages.includes(folder)) return 'open';
  if (publicBoundaryChange || invariants.some(({ check }) => check === API_DIFF)) return 'open';
  const compilers = facts.checkOutcomes.filter(({ check }) => check.command.kind === 'typecheck');
  const seeing = consumers.map(({ file }) => compilers.filter(({ check }) => check.footprint.files.includes(file)));
  if (seeing.flat().some(({ introduced, obstacle }) => introduced.length > 0 || obstacle)) return 'open';
  if (seeing.some((each) => each.length === 0) && !facts.postponed.some(({ kind }) => kind === 'typecheck')) return 'open';
  return seeing.flat().some(({ pending }) => pending) ? 'pending' : 'contained';
}
