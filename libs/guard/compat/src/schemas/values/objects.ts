import { unique } from '@oguard/util';
import { isObject } from '../reading/json.ts';
import type { Node } from '../reading/source.ts';
import { allowsAnything, declarationsOf, keywordsOf, namesOf, placeFor, requiredOf, schemasFor } from './facets.ts';
import { addedOrRemoved, removedOrAdded, type Inquirer, type Pairing } from './loss.ts';
import { compareLimits } from './scalars.ts';
import type { Alternative } from './shape.ts';

export function compareObjects(pairing: Pairing): void {
  const { inquirer, from, to, out } = pairing;
  const required = { from: requiredOf(from), to: requiredOf(to) };
  for (const name of unique([...namesOf(from), ...namesOf(to), ...required.to.keys()]))
    compareProperty(pairing, name, required.from.has(name), required.to.get(name));
  compareOthers(pairing);
  const isFixed = isNever(inquirer, schemasFor(from)) && patternsOf(from).length === 0;
  compareLimits(pairing, { minProperties: required.from.size, maxProperties: isFixed ? -namesOf(from).length : -Infinity });

  const [had, has] = [keywordsOf(from, 'propertyNames'), keywordsOf(to, 'propertyNames')];
  if (has.length === 0) return;
  const names = placeFor(from, 'propertyNames', has[0]).standIn(isFixed ? { enum: namesOf(from) } : { type: 'string' });
  out.links.push({ label: '(names)', to: inquirer.schemas([...had, names], has) });
}

const isNever = ({ shapes }: Inquirer, schemas: Node[]): boolean => shapes.of(schemas).length === 0;

const isFree = ({ shapes }: Inquirer, schemas: Node[]): boolean => shapes.of(schemas).some(allowsAnything);

const patternsOf = (one: Alternative): Node[] => keywordsOf(one, 'patternProperties').flatMap(({ children }) => children);

/** The mark that keeps a property out of this direction of an exchange. */
function hiddenBy({ shapes, hides }: Inquirer, declarations: Node[]): Node | undefined {
  if (hides === undefined || declarations.length === 0) return undefined;
  const marks = shapes
    .of(declarations)
    .filter(({ nullable }) => !nullable)
    .map((one) => keywordsOf(one, hides).find(({ value }) => value === true));
  return marks.every(Boolean) ? marks[0] : undefined;
}

function inside(map: Node, name: string): Node {
  return isObject(map.parent?.value) && map.key !== undefined ? map.at(name) : map;
}

function compareProperty(pairing: Pairing, name: string, wasRequired: boolean, requirement: Node | undefined): void {
  const { inquirer, from, to, out } = pairing;
  const [own, other] = [declarationsOf(from, name), declarationsOf(to, name)];
  const [ownMark, otherMark] = [hiddenBy(inquirer, own), hiddenBy(inquirer, other)];
  const [had, has] = [ownMark ? undefined : own[0], otherMark ? undefined : other[0]];
  const [given, wanted] = [schemasFor(from, name), schemasFor(to, name)];
  const subject = `the property \`${name}\``;
  const gap = (one: Alternative, twin: Node): Node => inside(placeFor(one, 'properties', twin.parent), name);
  const [now, noLonger] = [`${subject} is now ${inquirer.hides}`, `${subject} is no longer ${inquirer.hides}`];

  if (has && !had) {
    const isNeeded = requirement !== undefined && (!wasRequired || ownMark !== undefined);
    if (!isNever(inquirer, wanted))
      out.losses.push({
        kind: isNeeded ? 'required' : 'declared',
        says: ownMark ? [noLonger, now] : addedOrRemoved(isNeeded ? `the required property \`${name}\`` : subject),
        from: ownMark ?? gap(from, has),
        to: ownMark ? has.at(inquirer.hides!) : isNeeded && has.isNew ? requirement : has,
        cause: has,
      });
    // By convention nobody sends a property that an open object does not name.
    if (ownMark || (isFree(inquirer, given) && !wasRequired && !isNever(inquirer, wanted))) return;
  } else if (requirement && !otherMark && (!wasRequired || ownMark)) {
    const says: [string, string] = [`${subject} is now required`, `${subject} is no longer required`];
    const list = placeFor(from, 'required', requirement.parent);
    out.losses.push({ kind: 'required', says, from: list, to: requirement, shown: ['optional', 'required'] });
  }

  if (ownMark || isNever(inquirer, given)) return;
  if (had && !has) {
    const isClosed = isNever(inquirer, otherMark ? schemasFor(to) : wanted);
    out.losses.push({
      kind: isClosed ? 'closed' : 'undeclared',
      says: otherMark ? [now, noLonger] : removedOrAdded(subject),
      from: otherMark ? had.at(inquirer.hides!) : had,
      to: otherMark ?? gap(to, had),
      cause: had,
    });
    if (isClosed) return;
  }
  if (otherMark || wanted.length === 0 || !(had || has)) return;
  out.links.push({ label: name, to: inquirer.schemas(given.length > 0 ? given : [gap(from, has!)], wanted) });
}

/** Properties that are matched by a pattern, or by nothing. */
function compareOthers({ inquirer, from, to, out }: Pairing): void {
  const [had, has] = [patternsOf(from), patternsOf(to)];
  const [rest, otherRest] = [schemasFor(from), schemasFor(to)];
  const only = (these: Node[], those: Node[]): Node[] => these.filter(({ key }) => !those.some((other) => other.key === key));
  const [dropped, fresh] = [only(had, has), only(has, had)];
  const anyOther = rest.length > 0 ? rest : [placeFor(from, otherRest[0]?.key ?? 'additionalProperties', otherRest[0])];
  const isClosed = isNever(inquirer, otherRest);

  for (const pattern of has) {
    const twins = had.filter(({ key }) => key === pattern.key);
    const doubtful = twins.length === 0 && dropped.length > 0;
    const sources = twins.length > 0 ? [twins] : [anyOther, ...dropped.map((one) => [one])];
    for (const source of sources) out.links.push({ label: '*', doubtful, to: inquirer.schemas(source, [pattern]) });
  }
  for (const pattern of dropped) {
    const doubtful = fresh.length > 0;
    const gap = inside(placeFor(to, 'patternProperties', pattern.parent), pattern.key!);
    const says = removedOrAdded(`the property pattern \`${pattern.key}\``);
    if (isClosed) out.losses.push({ kind: 'closed', says, from: pattern, to: fresh[0] ?? gap, doubtful });
    else if (otherRest.length > 0) out.links.push({ label: '*', doubtful, to: inquirer.schemas([pattern], otherRest) });
  }
  if (otherRest.length === 0 || isNever(inquirer, rest)) return;
  if (!isClosed) out.links.push({ label: '*', to: inquirer.schemas(anyOther, otherRest) });
  else {
    const at = otherRest.find((one) => isNever(inquirer, [one]))!;
    out.losses.push({ kind: 'closed', says: at.key ?? 'additionalProperties', from: anyOther[0]!, to: at });
  }
}
