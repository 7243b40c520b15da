import { keepsBehaviour } from '@oguard/contract';
import { API_DIFF, type Boundaries, type BuiltInRule, type Consumer, type FactSet, type Finding } from '@oguard/model';
import { listed } from '@oguard/util';
import { answersTo } from '../answers.ts';
import { viaDiff, viaGuard } from './places.ts';

type Change = Boundaries['changes'][number];

const KEEP = 'Keep the old form working beside the new one, or ask a person, who answers with: oguard approve {id}';

/** The names of what a person agreed to break. */
export const approvedBreaks = (facts: FactSet): string[] =>
  facts.boundaries.changes
    .filter(
      ({ effect, kind, identity, file }) =>
        effect === 'breaking' &&
        answersTo({ rule: `${kind}.breaking`, identity, file, needsPerson: true }, facts).approvedBy !== undefined,
    )
    .map(({ name }) => name.split('.').at(-1)!);

/** Whether nobody outside the workspace can be hurt, and the compiler shows that nobody inside is. */
function containment(facts: FactSet, { folder }: Change, consumers: Consumer[]): 'contained' | 'pending' | 'open' {
  const { publicBoundaryChange, invariants } = facts.contract;
  if (
    folder === undefined ||
    !facts.isPrivate(folder) ||
    publicBoundaryChange ||
    invariants.some(({ check }) => check === API_DIFF)
  )
    return 'open';
  const compilers = facts.checkOutcomes.filter(({ check }) => check.command.kind === 'typecheck');
  const seeing = consumers.map(({ file }) => compilers.filter(({ check }) => check.footprint.files.includes(file)));
  if (seeing.flat().some(({ introduced, obstacle }) => introduced.length > 0 || obstacle)) return 'open';
  if (seeing.some((each) => each.length === 0) && !facts.postponed.some(({ kind }) => kind === 'typecheck')) return 'open';
  return seeing.flat().some(({ pending }) => pending) ? 'pending' : 'contained';
}

export const boundaries: BuiltInRule = (facts) =>
  facts.boundaries.changes.flatMap((change): Finding[] => {
    const { kind, effect, identity, file, line, message, evidence, reproduce, imported } = change;
    // A witness is compiled against the working tree, which may not be what was judged.
    const shown = !reproduce
      ? viaDiff(facts, file)
      : kind === 'api' && !facts.inPlace
        ? viaGuard(facts)
        : { reproduce: reproduce.replace('{assets}', () => facts.guard.assets) };
    const base = {
      identity,
      file,
      line,
      message,
      evidence,
      ...shown,
    };
    if (effect === 'compatible') {
      const nextAction = 'A refactor leaves public contracts as they are. Undo it, unless the objective needs it.';
      return keepsBehaviour(facts.contract) ? [{ ...base, rule: 'api.changed', basis: 'fact', nextAction }] : [];
    }
    const consumers = facts.consumersOf(change);
    const named = {
      ...base,
      rule: `${kind}.breaking`,
      consumers: consumers.map((each) => `${each.file}:${each.line}`),
      message:
        consumers.length > 0
          ? `${message} Used by ${listed(
              consumers.map((each) => each.file),
              2,
            )}.`
          : message,
    };
    if (effect === 'suspected')
      return [{ ...named, basis: 'inference', nextAction: 'Nothing proves that a consumer breaks. Make sure that none does.' }];
    const state = containment(facts, change, consumers);
    return [
      state === 'open'
        ? {
            ...named,
            basis: 'fact',
            nextAction: KEEP,
            needsPerson: true,
            removal: imported?.state === 'removed' || change.removes === true,
          }
        : {
            ...named,
            basis: 'fact',
            severity: 'warn',
            provisional: state === 'pending',
            nextAction: `The package is private, and ${state === 'pending' ? 'its consumers are still being typechecked' : 'no consumer in the workspace fails to typecheck'}. Keep it if the objective needs it.`,
          },
    ];
  });
