// Compares two versions of a file's table of names.
import { COMMON_EXPORTS, exportName, ON_IMPORT, type NamedCall, type NameTable, type Part } from '@oguard/javascript';

export interface Difference {
  /** Parts of the new version. */
  changed: Part[];
  /** The modules that only one of the versions loads. */
  otherLoads: string[];
  /** Calls that the old version made on import, and that the new one may not make. */
  lostCalls: NamedCall[];
}

/** Names each part so that it can be found in another version of its file. */
export function partsById({ parts }: NameTable): Map<string, Part> {
  const counts = new Map<string, number>();
  return new Map(
    parts.map((part) => {
      const name = JSON.stringify([part.name, part.key, part.method?.name]);
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return [`${name} ${counts.get(name)}`, part];
    }),
  );
}

/** Undefined if loading the file may now do something else, whatever names are used. */
export function differenceBetween(before: NameTable, after: NameTable): Difference | undefined {
  const [old, now] = [partsById(before), partsById(after)];
  const isKept = (specifier: string): boolean => before.loads.includes(specifier) && after.loads.includes(specifier);
  if (before.pragmas !== after.pragmas || !isSame(before.loads.filter(isKept), after.loads.filter(isKept))) return undefined;
  // What is evaluated in another order may see other values.
  const order = (one: Map<string, Part>, other: Map<string, Part>): string[] =>
    [...one].filter(([id, part]) => other.has(id) && isEvaluated(part) && isEvaluated(other.get(id)!)).map(([id]) => id);
  if (!isSame(order(old, now), order(now, old))) return undefined;

  const changed = new Set<Part>();
  const lost = [...old].flatMap(([id, { onImport }]) => (onImport && !isSame(onImport, now.get(id)?.onImport) ? onImport : []));
  if (lost.some(({ acts }) => acts)) return undefined;
  for (const [id, part] of now) {
    const former = old.get(id);
    if (former?.digest !== part.digest || !isSame(traitsOf(former), traitsOf(part))) changed.add(part);
  }
  for (const [id, gone] of old) {
    if (now.has(id)) continue;
    const rest = after.parts.filter(({ name, method }) => name === gone.name && !method);
    // An import of a name that is gone fails, even if nothing uses it.
    const isExport = gone.name.startsWith(exportName('')) || gone.name === COMMON_EXPORTS;
    if (gone.name === ON_IMPORT || gone.name === exportName('*') || (isExport && rest.length === 0)) return undefined;
    const holders = rest.filter(({ key }) => key === undefined || key === gone.key);
    for (const part of holders.length > 0 ? holders : rest) changed.add(part);
  }
  return {
    changed: [...changed],
    otherLoads: [...before.loads, ...after.loads].filter((specifier) => !isKept(specifier)),
    lostCalls: lost.flatMap(({ calls }) => calls),
  };
}

const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

/** These can differ while the text is the same, by a comment or by `let` for `const`. */
const traitsOf = ({ onImport, whenCalled }: Part): unknown[] => [onImport, whenCalled];

/** Imports and exports are bound before the file runs. */
const isEvaluated = ({ alias, name, key, method }: Part): boolean =>
  !method && (!alias || key !== undefined || (alias.from === undefined && !name.startsWith(exportName(''))));
