// Compares the keywords that hold only for some values: `not`, `if`, the dependencies of a property, and unexpanded unions.
// `had` is a part of the `from` schema, and `has` one of the `to` schema, which must accept all that `from` does.
import type { Node } from '../reading/source.ts';
import { keywordsOf, namesOf, placeFor, requiredOf, schemasFor, typesOf } from './facets.ts';
import { removedOrAdded, type Inquirer, type Pairing } from './loss.ts';
import { areDisjoint } from './overlap.ts';
import { both, type Alternative } from './shape.ts';

interface Condition {
  test: Node;
  consequence: Node;
  otherwise?: Node;
}

/** Whether a schema speaks of none of `from`'s values. A property that only `to` names is taken to be unused so far. */
function misses({ inquirer: { shapes }, from, to, type }: Pairing, schema: Node): boolean {
  const known = new Set([...namesOf(from), ...requiredOf(from).keys()]);
  const isFresh = (name: string): boolean => type === 'object' && !known.has(name) && namesOf(to).includes(name);
  return shapes.of([schema]).every((one) => areDisjoint(shapes, from, one, type) || [...requiredOf(one).keys()].some(isFresh));
}

export function compareNegations(pairing: Pairing): void {
  const { inquirer, from, to, out } = pairing;
  const [own, others] = [keywordsOf(from, 'not'), keywordsOf(to, 'not')];
  const within = (has: Node, had: Node): boolean => inquirer.holds(inquirer.schemas([has], [had]), true);
  for (const has of others) {
    if (misses(pairing, has)) continue;
    const had = own.find((one) => within(has, one)) ?? own.find((one) => !others.some((other) => inquirer.same(one, other)));
    // What is forbidden must not grow, so the question is asked the other way round.
    if (had)
      out.links.push({ label: '(not)', exact: true, doubtful: own.length > others.length, to: inquirer.schemas([has], [had]) });
    else {
      const doubtful = ['pattern', 'format'].some((key) => keywordsOf(from, key).length > 0);
      out.losses.push({ kind: 'refused', says: 'not', from: placeFor(from, 'not', has), to: has, doubtful });
    }
  }
}

function conditionsOf(one: Alternative): Condition[] {
  const dependencies = ['dependencies', 'dependentRequired', 'dependentSchemas'].flatMap((key) => keywordsOf(one, key));
  return [
    ...keywordsOf(one, 'if').map((test) => ({ test, consequence: test.parent!.at('then'), otherwise: test.parent!.at('else') })),
    ...dependencies
      .flatMap(({ children }) => children)
      .map((entry) => ({
        test: entry.standIn({ required: [entry.key] }),
        consequence: Array.isArray(entry.value) ? entry.standIn({ required: entry.value }) : entry,
      })),
  ];
}

const areEquivalent = (inquirer: Inquirer, a: Node, b: Node): boolean =>
  inquirer.holds(inquirer.schemas([a], [b]), true) && inquirer.holds(inquirer.schemas([b], [a]), true);

/** The properties that an alternative's conditions declare. */
function conditionalProperties({ shapes }: Inquirer, one: Alternative): Node[] {
  return conditionsOf(one)
    .flatMap(({ test, consequence, otherwise }) => [test, consequence, otherwise ?? []].flat())
    .flatMap((schema) => shapes.of([schema]))
    .flatMap((branch) => keywordsOf(branch, 'properties'))
    .flatMap(({ children }) => children);
}

/** `unevaluatedProperties` lets through what a condition declares, so a property may be lost with its condition. */
function compareUnevaluated({ inquirer, from, to, type, out }: Pairing): void {
  const [rest] = keywordsOf(to, 'unevaluatedProperties');
  if (type !== 'object' || !rest) return;
  const kept = new Set(conditionalProperties(inquirer, to).map(({ key }) => key));
  for (const had of conditionalProperties(inquirer, from)) {
    const name = had.key!;
    const isLeftToRest = (one: Alternative): boolean => schemasFor(one, name)[0]?.key === 'unevaluatedProperties';
    if (kept.has(name) || !isLeftToRest(from) || !isLeftToRest(to) || inquirer.shapes.of([had]).length === 0) continue;
    if (rest.value !== false) out.links.push({ label: name, to: inquirer.schemas([had], [rest]) });
    else out.losses.push({ kind: 'closed', says: removedOrAdded(`the property \`${name}\``), from: had, to: rest, cause: had });
  }
}

export function compareConditions(pairing: Pairing): void {
  const { inquirer } = pairing;
  compareUnevaluated(pairing);
  const [own, others] = [conditionsOf(pairing.from), conditionsOf(pairing.to)];
  const twins = others.map(
    (has) =>
      own.find((had) => inquirer.same(had.test, has.test) && inquirer.same(had.consequence, has.consequence)) ??
      own.find((had) => inquirer.same(had.test, has.test)) ??
      own.find((had) => areEquivalent(inquirer, had.test, has.test)),
  );
  // A condition with no counterpart may be the same rule, written in another way.
  const mayBeRewritten = own.some((had) => !twins.includes(had));
  for (const [index, has] of others.entries()) {
    const had = twins[index];
    const doubtful = !had && mayBeRewritten;
    if (has.consequence.exists && !misses(pairing, has.test))
      compareBranch(pairing, had?.consequence, has.consequence, doubtful, has.test);
    if (!has.otherwise?.exists) continue;
    const alwaysMet = inquirer.shapes
      .of([has.test])
      .some((one) => inquirer.holds(inquirer.alternatives(pairing.from, one, pairing.type, true), true));
    if (!alwaysMet) compareBranch(pairing, had?.otherwise, has.otherwise, doubtful);
  }
}

/** A branch is read together with the schema around it, which may already say the same. */
function compareBranch(pairing: Pairing, had: Node | undefined, has: Node, doubtful: boolean, test?: Node): void {
  const { inquirer, from, to, type, out } = pairing;
  if (had && inquirer.same(had, has)) return;
  const { shapes } = inquirer;
  const [given, wanted] = [shapes.of(had ? [had] : []), shapes.of([has])];
  const [tested] = test && shapes.of([test]).length === 1 ? shapes.of([test]) : [];
  const isSimple = (all: Alternative[]): boolean =>
    all.length === 1 &&
    typesOf(all[0]!).includes(type) &&
    ['if', 'enum', 'const'].every((key) => keywordsOf(all[0]!, key).length === 0);
  if (isSimple(given) && isSimple(wanted) && conditionsOf(wanted[0]!).length === 0) {
    const [a, b] = [both(given[0]!, from), both(wanted[0]!, to)];
    // The test's own `required` is met by every value that the branch applies to.
    const met = (one: Alternative, at: Node | undefined): Alternative =>
      tested && at ? { ...one, atoms: [...one.atoms, at.standIn({ required: [...requiredOf(tested).keys()] })] } : one;
    out.links.push({ doubtful, to: inquirer.alternatives(met(a, from.atoms[0]), b, type, true) });
  } else if (had?.exists) {
    const only = had.standIn({ type: type === 'fraction' ? 'number' : type });
    out.links.push({ doubtful, to: inquirer.schemas([had, only], [has]) });
  } else {
    const says = has.key ?? 'dependencies';
    const isCovered = wanted.some(
      (one) => typesOf(one).includes(type) && isSimple([one]) && inquirer.holds(inquirer.alternatives(from, one, type), true),
    );
    if (!isCovered)
      out.losses.push({
        kind: 'refused',
        says,
        from: had ?? placeFor(from, says, has),
        to: has,
        doubtful: doubtful || wanted.length > 0,
      });
  }
}

/** Unions that were not multiplied out are compared each on its own. */
export function compareDeferred({ inquirer, from, to, out }: Pairing): void {
  const fresh = to.deferred.filter((has) => !from.deferred.some((had) => inquirer.same(had, has)));
  const gone = from.deferred.filter((had) => !to.deferred.some((has) => inquirer.same(had, has)));
  for (const [index, has] of fresh.entries()) {
    const had = gone.find((one) => inquirer.holds(inquirer.schemas([one], [has]), false)) ?? gone[index];
    if (had) out.links.push({ doubtful: fresh.length > 1 || gone.length > 1, to: inquirer.schemas([had], [has]) });
    else out.losses.push({ kind: 'refused', says: 'allOf', from: placeFor(from, 'allOf'), to: has, doubtful: true });
  }
}
