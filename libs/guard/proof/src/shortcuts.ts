// Tries to confirm the shortcuts that syntax shows. One that a run refutes is left out.
import type { CheckOutcome, Failure, LineProof, ReviewedShortcut, Shortcut, TestName } from '@oguard/model';
import { clip, groupBy, listed } from '@oguard/util';
import type { ProofContext } from './context.ts';
import { hasRun, requestOn } from './requests.ts';

export function reviewShortcuts(
  context: ProofContext,
  checkOutcomes: CheckOutcome[],
  lineProof: LineProof | undefined,
): ReviewedShortcut[] {
  const { shortcuts } = context.change;
  const casts = tryWithoutCasts(
    context,
    shortcuts.filter(({ erase }) => erase),
    checkOutcomes,
  );
  return shortcuts.flatMap((shortcut) => {
    const cast = casts.find(({ identity }) => identity === shortcut.identity);
    if (shortcut.needsRun && !cast?.confirmation) return [];
    if (shortcut.erase) return cast ?? [];
    return shortcut.kind === 'special-case' && !shortcut.hasNoBranch ? byWhoTakesIt(shortcut, lineProof) : shortcut;
  });
}

/** A special case that a test without its literal takes too is more general than it looks. */
function byWhoTakesIt(shortcut: Shortcut, lineProof: LineProof | undefined): ReviewedShortcut[] {
  const lines = lineProof?.files?.find(({ path }) => path === shortcut.file)?.lines ?? [];
  const blocks = lines
    .filter(({ line }) => shortcut.line <= line && line <= shortcut.endLine)
    .flatMap(({ testsByBlock }) => testsByBlock);
  const holdsLiteral = (test: TestName): boolean =>
    shortcut.tests!.some(
      ({ file, line, endLine }) =>
        file === test.file && (line === 1 || !test.line || (line <= test.line && test.line <= endLine)),
    );
  // The condition is a block too, and every caller runs that. So the branch is the block that the fewest tests run.
  const taken = blocks.filter((tests) => tests.some(holdsLiteral)).toSorted((a, b) => a.length - b.length)[0];
  if (!taken) return [shortcut];
  if (taken.every(holdsLiteral))
    return [
      {
        ...shortcut,
        confirmation: `Only this takes the branch: ${listed(
          taken.map(({ file, name }) => `${file}::${name}`),
          2,
        )}`,
      },
    ];
  // A test of the same file may get the literal from a table or a constant.
  const isElsewhere = ({ file }: TestName): boolean => !shortcut.tests!.some((test) => test.file === file);
  return blocks.length > 1 && taken.some(isElsewhere) ? [] : [shortcut];
}

function withoutCasts(text: string, casts: Shortcut[]): string {
  let result = text;
  for (const [from, to] of casts.flatMap(({ erase }) => erase!))
    result = result.slice(0, from) + result.slice(from, to).replace(/[^\r\n]/g, ' ') + result.slice(to);
  return result;
}

/** How far from a cast the compiler may report the error that it hid, as at the start of a call. */
const NEAR_LINES = 3;

/** Runs each type check once, in a copy with all the casts taken out. */
function tryWithoutCasts(context: ProofContext, casts: Shortcut[], checkOutcomes: CheckOutcome[]): ReviewedShortcut[] {
  const { mode, change, trees } = context;
  const checksOf = ({ file }: Shortcut): CheckOutcome[] =>
    checkOutcomes.filter(
      ({ check }) => check.command.kind === 'typecheck' && check.distance === 0 && check.footprint.files.includes(file),
    );
  const outcomes = [...new Set(casts.flatMap(checksOf))];
  const isSettled = ({ check, result, pending, introduced }: CheckOutcome): boolean =>
    hasRun(result) && !pending && introduced.length === 0 && !check.command.noBaseline && (context.plan.owns?.(check.id) ?? true);
  if (mode !== 'final' || outcomes.length === 0 || !outcomes.every(isSettled)) return casts;

  const byFile = groupBy(casts, ({ file }) => file);
  const tree = trees.rewritten(
    trees.subject,
    Array.from(byFile, ([file, own]) => [file, withoutCasts(change.read(file), own)]),
  );
  const results = outcomes.map(({ check }) =>
    context.evidence.ask({ ...requestOn(context, check, tree), hasTodaysCode: true, urgent: false, optional: true }),
  );
  if (!results.every(hasRun)) return casts;

  const known = new Set(outcomes.flatMap(({ result }) => result!.failures.map(nameOf)));
  const errors = results.flatMap(({ failures }) => failures).filter((failure) => !known.has(nameOf(failure)));
  const distance = ({ file, line = 0 }: Failure, cast: Shortcut): number =>
    file === cast.file ? Math.abs(line - cast.line) : Infinity;
  const causeOf = (error: Failure): Shortcut | undefined =>
    casts.filter((cast) => distance(error, cast) <= NEAR_LINES).toSorted((a, b) => distance(error, a) - distance(error, b))[0];
  // An error far from every cast may come from any of them. So may one in a run that fails with them too, and cannot be read.
  const isInDoubt =
    errors.some((error) => !causeOf(error)) ||
    results.some(({ failures }) => failures.some(({ level }) => level !== 'diagnostic'));
  return casts.flatMap((cast) => {
    const error = errors.find((each) => causeOf(each) === cast);
    if (error) return { ...cast, confirmation: `Without it, the type check fails: ${clip(error.message.split('\n')[0]!, 200)}` };
    return isInDoubt || checksOf(cast).length === 0 ? cast : [];
  });
}

const nameOf = ({ file, line, message }: Failure): string => `${file}:${line} ${message}`;
