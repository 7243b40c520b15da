// What an offered test noticed: of the breaks of an experiment, of emptying in the text, and of undoing the whole change.
import type { EmptiedFunction, EmptyingWay, LineProof, OfferedTest, PlannedCheck, TextBreak } from '@oguard/model';
import type { ProofContext } from '../context.ts';
import { titleOf } from '../criteria.ts';
import { runOnOldCode } from '../old-code.ts';
import { editedRequest, statusIn } from '../plain-runs.ts';
import { needsNewImport } from '../reproduction.ts';
import { hasRun } from '../requests.ts';
import { lacksChangedFunction } from './changed-code.ts';
import { isOfKind, isVague, type PassedTest } from './offers.ts';
import { missedWork } from './results.ts';

export interface Trial extends Pick<OfferedTest, 'enters' | 'noticed' | 'unnoticed' | 'isHeld' | 'isThorough' | 'runsUnbroken'> {
  /** Only whole functions were broken, which a test that something does not happen cannot notice. */
  isCoarse: boolean;
  /** It noticed that an object was replaced, and no step of the work on it. */
  seesOnlyObject?: boolean;
}

/** `unknown` includes a failure only for want of a new name, and one of the whole file. */
export type Undoing = 'fails' | 'passes' | 'unknown';

const APART: Trial = {
  enters: [],
  noticed: [],
  unnoticed: [],
  isHeld: false,
  isThorough: true,
  runsUnbroken: false,
  isCoarse: false,
};

/** How the test fares on the old code. */
export function undoingFor(context: ProofContext, { outcome, run }: PassedTest): Undoing | 'pending' {
  const { check } = outcome;
  if (check.command.noBaseline) return 'unknown';
  const undone = runOnOldCode(context, outcome);
  if (!undone) return 'pending';
  if (undone.hangs) return 'fails';
  const old = undone.result;
  if (!hasRun(old)) return 'unknown';
  if (statusIn(old, run) === 'passed') return 'passes';
  const failure = old.failures.find(({ level, title }) => level === 'test' && title === titleOf(run));
  if (!failure || needsNewImport(context.change, outcome, failure)) return 'unknown';
  // A new method is missing on the old code just as a new import is. In a bugfix, that very error may be the bug.
  return !isOfKind(context, 'bugfix') && lacksChangedFunction(context, failure.message) ? 'unknown' : 'fails';
}

/** Undefined where it cannot be tried. */
export function trialOf(context: ProofContext, test: PassedTest, lineProof: LineProof): Trial | 'pending' | undefined {
  const { check } = test.outcome;
  const [file] = check.files;
  const offered = lineProof.offered.find((each) => each.file === file && each.name === test.name);
  const steps = offered?.isHeld ? missedWork(offered, lineProof) : [];
  if (steps.length > 0) return { ...offered!, isHeld: false, unnoticed: steps, isCoarse: false, seesOnlyObject: true };
  if (offered) return { ...offered, isCoarse: false };
  if (lineProof.awaited.includes(file!)) return 'pending';
  if (isOutOfReach(context, check)) return APART;
  return check.command.provided && !check.command.noBaseline && test.isWritten ? emptiedFor(context, test) : undefined;
}

function isOutOfReach({ change }: ProofContext, { covers, footprint }: PlannedCheck): boolean {
  const mayReachUnseen = footprint.opaque || footprint.outputs.length > 0 || footprint.ignored.length > 0;
  return !mayReachUnseen && change.edits.sources.every(({ path }) => !covers.includes(path) && !footprint.files.includes(path));
}

const asBreak = ({ path, name, line, statements }: EmptiedFunction, way: EmptyingWay): TextBreak => ({
  path,
  kind: way === 'nothing' ? 'body' : 'value',
  line,
  span: { line, column: 0, endLine: line, endColumn: 0 },
  original: '',
  replacement: statements[way],
  within: name,
  inPlainText: true,
});

/** Each way is tried only if the one before it leaves a doubt. The last, a throw, shows whether the test runs the code at all. */
function emptiedFor(context: ProofContext, test: PassedTest): Trial | 'pending' | undefined {
  const { outcome, declared } = test;
  const { functions: all, rewrites, lacksOther } = context.change.edits.emptyings();
  const functions = all.filter(({ path }) => outcome.check.covers.includes(path));
  if (functions.length === 0) return undefined;
  const statusWith = (way: EmptyingWay): ReturnType<typeof statusIn> | 'pending' => {
    const result = context.evidence.ask(editedRequest(context, outcome, rewrites[way]));
    return result ? statusIn(result, test.run) : 'pending';
  };
  const nearest = functions.find(({ name }) => declared?.names.has(name)) ?? functions[0]!;
  const [gone, other] = [asBreak(nearest, 'nothing'), asBreak(nearest, 'other')];
  const trial: Trial = { ...APART, enters: [nearest], isCoarse: true };

  const emptied = statusWith('nothing');
  if (emptied === 'pending' || !emptied) return emptied;
  if (emptied === 'failed' && !isVague(test)) return { ...trial, isHeld: true };
  const replaced = statusWith('other');
  if (replaced === 'pending' || !replaced) return replaced;
  if (replaced === 'failed') return { ...trial, isHeld: true };
  if (emptied === 'failed') return { ...trial, noticed: [{ ...gone, by: 'assertion' }], unnoticed: [other] };

  const thrown = statusWith('throw');
  if (thrown === 'pending' || !thrown) return thrown;
  if (thrown === 'passed') return { ...trial, enters: [] };
  // The one value that was tried may be just what the test expects.
  return lacksOther && declared?.asserts !== 'nothing' ? undefined : { ...trial, unnoticed: [gone] };
}
