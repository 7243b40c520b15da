// Which parts of the changed code the breaks stand for.
import type { ChangedFile, Hunk, OfferedTest, ProbedFile, WeakProof } from '@oguard/model';
import { isCode } from '@oguard/util';
import type { ProofContext } from '../context.ts';
import type { PassedTest } from './offers.ts';

type Trial = Pick<OfferedTest, 'noticed' | 'unnoticed'>;
type Named = NonNullable<WeakProof['missed']>;

/** The start of lines that only import, export or declare a type. */
const WIRING =
  /^\s*(import\b|export\s+(type\b|[*{])|(export\s+)?(interface|type)\s|module\.exports\b|exports\.|\w+,?\s*$|.*\brequire\()/;

export function changedFunctions({ plan, change }: ProofContext): Named[] {
  const probed = (plan.experiments()?.files ?? []).flatMap(({ path, functions }) =>
    functions.filter(({ name }) => name).map(({ name, line }) => ({ path, name, line })),
  );
  return [...probed, ...change.edits.emptyings().functions.map(({ path, name, line }) => ({ path, name, line }))];
}

const NO_SUCH_FUNCTION = /([\w$]+)\)? is not (?:a function|a constructor)|has no attribute '(\w+)'/;

/** Whether an error says that one of the changed functions is not there. */
export function lacksChangedFunction(context: ProofContext, message: string): boolean {
  const [, inJavaScript, inPython] = NO_SUCH_FUNCTION.exec(message) ?? [];
  return changedFunctions(context).some(({ name }) => name!.split('.').at(-1) === (inJavaScript ?? inPython));
}

export const namedFunction = (context: ProofContext, { declared }: PassedTest): Named | undefined =>
  changedFunctions(context).find(({ name }) => declared?.names.has(name!));

/**
 * Whether the test may be about a part of the change that no break stands for. Undoing stands for all of it, so this matters
 * only where that `isOpen`: the test could not be run on the old code, or is meant to pass there.
 */
export function mayTestUnbroken(context: ProofContext, test: PassedTest, trial: Trial, isOpen: boolean): boolean {
  const { files, testSide, edits } = context.change;
  const { files: probed = [], unprobed = [] } = context.plan.experiments() ?? {};
  const asserts = test.declared?.asserts ?? 'values';
  const isSeen = ({ path, role, cosmetic }: ChangedFile): boolean =>
    test.outcome.check.covers.includes(path) && !testSide.has(path) && !cosmetic && role !== 'prose' && role !== 'guard';
  return files.filter(isSeen).some((change) => {
    const { path, runtime } = change;
    if (isCode(path) && unprobed.some((file) => file.path === path)) return true;
    if (!isOpen || asserts === 'nothing') return false;
    const isSource = edits.sources.some((source) => source.path === path);
    if (!isSource) return runtime || !isCode(path);
    if (!isCode(path)) return asserts === 'values' && !edits.emptyings().whole.includes(path);
    const file = probed.find((each) => each.path === path);
    if (file && asserts === 'presence') return false;
    const hunks = edits.hunks().filter((hunk) => hunk.path === path);
    return (
      hunks.some((hunk) => isUnprobed(hunk, file)) ||
      usesOtherExport(context, test, trial, change) ||
      (!file && hunks.length === 0)
    );
  });
}

function isUnprobed({ line, lastLine, added, removed }: Hunk, file: ProbedFile | undefined): boolean {
  const hasProbe = added !== '' && file?.lines.some((each) => each.line >= line && each.line <= lastLine);
  return !hasProbe && !WIRING.test(removed || added);
}

/** Such as an enum, a class with no methods, or a name that is only passed on. */
function usesOtherExport(context: ProofContext, { declared }: PassedTest, trial: Trial, { newExports }: ChangedFile): boolean {
  const functions = new Set(changedFunctions(context).map(({ name }) => name));
  const wasEmptied = [...trial.noticed, ...trial.unnoticed].some(({ kind }) => kind === 'body');
  return !wasEmptied && newExports.some((name) => declared?.names.has(name) && !functions.has(name));
}
