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

/** One property, as one of the two schemas has it. */
interface Property {
  /** Undefined if the schema does not name it, or hides it. */
  declared: Node | undefined;
  /** The `readOnly` or `writeOnly` that keeps it out of this direction of an exchange. */
  hiddenAt: Node | undefined;
  /** All that its value must match, by its name or otherwise. */
  schemas: Node[];
}

function propertyOf(inquirer: Inquirer, one: Alternative, name: string): Property {
  const declarations = declarationsOf(one, name);
  const hiddenAt = hiddenBy(inquirer, declarations);
  return { declared: hiddenAt ? undefined : declarations[0], hiddenAt, schemas: schemasFor(one, name) };
}

/** `requirement` is where the second schema requires the property, if it does. */
function compareProperty(pairing: Pairing, name: string, wasRequired: boolean, requirement: Node | undefined): void {
  const { inquirer, from, to, out } = pairing;
  const [given, wanted] = [propertyOf(inquirer, from, name), propertyOf(inquirer, to, name)];
  const subject = `the property \`${name}\``;
  const [nowHidden, nowShown] = [`${subject} is now ${inquirer.hides}`, `${subject} is no longer ${inquirer.hides}`];
  /** Where the property would stand in a schema that lacks it. */
  const gapIn = (one: Alternative, twin: Node): Node => inside(placeFor(one, 'properties', twin.parent), name);
  const isNewlyRequired = requirement !== undefined && (!wasRequired || given.hiddenAt !== undefined);

  if (wanted.declared && !given.declared) {
    const { declared } = wanted;
    if (!isNever(inquirer, wanted.schemas)) {
      const loss = { kind: isNewlyRequired ? 'required' : 'declared', cause: declared } as const;
      if (given.hiddenAt) {
        out.losses.push({ ...loss, says: [nowShown, nowHidden], from: given.hiddenAt, to: declared.at(inquirer.hides!) });
      } else {
        const says = addedOrRemoved(isNewlyRequired ? `the required property \`${name}\`` : subject);
        const place = isNewlyRequired && declared.isNew ? requirement : declared;
        out.losses.push({ ...loss, says, from: gapIn(from, declared), to: place });
      }
      // By convention nobody sends a property that an open object does not name.
      if (isFree(inquirer, given.schemas) && !wasRequired) return;
    }
  } else if (isNewlyRequired && !wanted.hiddenAt) {
    const says: [string, string] = [`${subject} is now required`, `${subject} is no longer required`];
    const list = placeFor(from, 'required', requirement.parent);
    out.losses.push({ kind: 'required', says, from: list, to: requirement, shown: ['optional', 'required'] });
  }

  // A value that is never given can break nothing.
  if (given.hiddenAt || isNever(inquirer, given.schemas)) return;

  if (given.declared && !wanted.declared) {
    const { declared } = given;
    const isClosed = isNever(inquirer, wanted.hiddenAt ? schemasFor(to) : wanted.schemas);
    const loss = { kind: isClosed ? 'closed' : 'undeclared', cause: declared } as const;
    if (wanted.hiddenAt)
      out.losses.push({ ...loss, says: [nowHidden, nowShown], from: declared.at(inquirer.hides!), to: wanted.hiddenAt });
    else out.losses.push({ ...loss, says: removedOrAdded(subject), from: declared, to: gapIn(to, declared) });
    if (isClosed) return;
  }

  if (wanted.hiddenAt || wanted.schemas.length === 0 || !(given.declared || wanted.declared)) return;
  const values = given.schemas.length > 0 ? given.schemas : [gapIn(from, wanted.declared!)];
  out.links.push({ label: name, to: inquirer.schemas(values, wanted.schemas) });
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
