// What a warm checker is told, so that it can compare the code with the baseline's.
import { join } from 'node:path';
import type { ChangedFile, CheckContext, Proposal, SinceBaseline } from '@oguard/model';
import { isCode, isInside } from '@oguard/util';
import { compilerApiOf, spareApiIn } from '../../tools/tsc/compiler.ts';

/** A smaller project's check takes about as long as a warm checker's start, and its fresh result serves final mode too. */
const FEWEST_FILES_TO_WARM = 8;
const MOST_CHANGES = 200;

const isEditedCode = ({ path, status }: ChangedFile): boolean => isCode(path) && (status === 'modified' || status === 'added');

interface Circumstances {
  /** The project's folder. */
  root: string;
  /** All the changes that bear on types. */
  changes: ChangedFile[];
  /** The files in which other projects' checks wait to hear of a change of declarations. */
  awaited: ReadonlySet<string>;
  /** It is large, and nothing but the change's own files can have altered its types. */
  mayNarrow: boolean;
}

/** Undefined for a check that is to run cold. */
export function sinceBaseline(
  { command, footprint }: Proposal,
  { warm }: CheckContext,
  { root, changes, awaited, mayNarrow }: Circumstances,
): SinceBaseline | undefined {
  if (!warm || command.tool !== 'tsc' || command.untested || command.when === 'final' || changes.length > MOST_CHANGES)
    return undefined;
  const own = changes.filter(({ path }) => isInside(path, root));
  const compare = own.map(({ path }) => path).filter((path) => awaited.has(path) || warm.awaited.includes(path));
  const hasConsumers = compare.some((path) => awaited.has(path));
  if (!hasConsumers && footprint.files.filter(isCode).length < FEWEST_FILES_TO_WARM) return undefined;
  const folder = join(warm.root, command.cwd);
  const files = changes.filter(isEditedCode).map(({ path, declarations }) => ({ path, isHidden: !declarations }));
  if (!compilerApiOf(folder, command.launcher)) {
    // Only `vue-tsc` knows the types of a component.
    const canCompare = hasConsumers && !command.launcher.includes('vue-tsc') && spareApiIn(folder) !== undefined;
    return canCompare ? { baseline: warm.baseline, files, compare, comparesOnly: true } : undefined;
  }

  // What comes to it through a build or another package, it cannot compare with the baseline's.
  const seesAll =
    changes.every((change) => isEditedCode(change) && (own.includes(change) || !change.declarations)) &&
    !footprint.outputs.some(({ project }) => own.some((change) => change.project === project && change.declarations));
  return {
    baseline: warm.baseline,
    files,
    startsFrom: mayNarrow && seesAll && own.length > 0 ? own.map(({ path }) => path) : undefined,
    compare,
  };
}
