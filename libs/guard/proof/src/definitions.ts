// Where the change edits what defines a whole test command, the baseline's definition is run on the new code too.
import type { BaselineDefinition, CheckOutcome, PlannedCheck, Result, Review } from '@oguard/model';
import { languageOfFile } from '@oguard/registry';
import { baseName } from '@oguard/util';
import type { ProofContext } from './context.ts';
import { MISSING_IMPORT } from './reproduction.ts';
import { hasRun, repeatOf, requestOn, withIgnoredFilesFor } from './requests.ts';

const MOST_SUSPECTS = 5;

/** An old command may well be unable to start on code that moved, or that has another runner now. */
const CANNOT_START =
  /No such file|ENOENT|not found|Could not find|No test files|No rule to make|ERR_UNKNOWN_FILE_EXTENSION|ERR_REQUIRE_ESM|SyntaxError|is not defined/;

/** The text of a test file that fails wherever it is loaded. */
function sabotaged(path: string, text: string): string {
  if (/\.(sh|bash|zsh|fish|ps1|bats)$/.test(path)) return `exit 1\n${text}`;
  return `${text}\n${languageOfFile(path)?.tests.failingStatement ?? 'throw new Error();'}\n`;
}

const outputOf = ({ failures }: Result): string => failures.map(({ message }) => message).join('\n');

/** Failures that the baseline's definition of a command finds in the new code, and that today's leaves out. */
export function hiddenFailures(context: ProofContext, checkOutcomes: CheckOutcome[]): Review['losses'] {
  return context.plan.baselineChecks.flatMap(({ check: old, definition }) => {
    const now = checkOutcomes.find(({ check }) => check.id === old.id);
    if (now?.result?.status !== 'passed' || old.obstacle || old.command.noBaseline) return [];
    const titles = hiddenBy(withIgnoredFilesFor(context, old) ?? context, now.check, old, definition);
    return titles ? [{ check: now.check, how: 'redefined', titles, file: definition.file, line: definition.line }] : [];
  });
}

/** The failing test files that are left out, as far as they can be named. Undefined if nothing is hidden, or not yet known. */
function hiddenBy(
  context: ProofContext,
  check: PlannedCheck,
  old: PlannedCheck,
  definition: BaselineDefinition,
): string[] | undefined {
  const request = requestOn(
    context,
    old,
    context.trees.rewritten(context.trees.subjectWithOld(definition.files), definition.manifests),
  );
  const first = context.evidence.ask(request);
  if (!hasRun(first) || first.status === 'passed') return undefined;
  const again = context.evidence.ask(repeatOf(request, first));
  const before = context.evidence.ask(requestOn(context, old, context.trees.baseline));
  if (again?.status !== 'failed' || before?.status !== 'passed') return undefined;

  const output = outputOf(first);
  const suspects = definition.tests.filter((path) => output.includes(baseName(path))).slice(0, MOST_SUSPECTS);
  const cannotStart = MISSING_IMPORT.test(output) || CANNOT_START.test(output);
  if (suspects.length === 0) return cannotStart ? undefined : [];
  // Today's definition may only give the tests something that they need now. It then fails when one of them is broken.
  const unrun = suspects.filter((path) => {
    const broken = context.trees.rewritten(context.trees.subject, [[path, sabotaged(path, context.change.read(path))]]);
    return context.evidence.ask(requestOn(context, check, broken))?.status === 'passed';
  });
  return unrun.length > 0 ? unrun : definition.addsFilter && !cannotStart ? suspects : undefined;
}
