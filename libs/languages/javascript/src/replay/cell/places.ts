// The places in an input at which one value can be put for another, each with what is known of the values that belong there.
import type { Callable, ObjectValue, ReplaySubject, Step, Value } from '@oguard/model';
import { UNDEFINED } from '../values/capture.ts';
import { isTagged } from '../values/parts.ts';
import type { Domain, Parameter, Slot } from './domain.ts';

export interface Place extends Slot {
  /** The same for the same place in every input, and for all the items of a list. */
  key: string;
  /** Undefined for an argument or a field that was left out. */
  value: Value | undefined;
  /** A value of its type that the code gives. */
  sample?: Value | undefined;
  /** It is an item of a list, or a value of a dictionary. */
  isItem?: boolean;
  /** It belongs to a private helper, whose callers may pass little more than what the tests make them pass. */
  isNarrow: boolean;
  /** The input with another value here, or with none. */
  put(this: void, value: Value | undefined): Step[];
}

export interface Surroundings {
  subject: ReplaySubject;
  callables: Callable[];
  parametersOf(this: void, callable: Callable, step: string | undefined): { parameters: Parameter[]; unread: Domain };
}

const MOST_ITEMS = 4;
const MOST_FIELDS = 24;
const MOST_PLACES = 200;

export const placesIn = (steps: Step[], around: Surroundings): Place[] =>
  new Finder(around).inSteps(around.subject.callable, steps, (changed) => changed, undefined).slice(0, MOST_PLACES);

function withArgument(args: Value[], index: number, value: Value | undefined): Value[] {
  const all = Array.from({ length: Math.max(args.length, index + 1) }, (_, at) => (at === index ? value : args[at]));
  const last = all.findLastIndex((each) => each !== undefined && !isTagged(each, 'undefined'));
  return all.slice(0, last + 1).map((each) => (each === undefined ? UNDEFINED : each));
}

function withField(object: ObjectValue, name: string, value: Value | undefined): ObjectValue {
  const fields = new Map(object.fields);
  if (value === undefined) fields.delete(name);
  else fields.set(name, value);
  return { ...object, fields: [...fields] };
}

class Finder {
  constructor(private readonly around: Surroundings) {}

  /** `outer` is the place of the instance that these steps make. */
  inSteps(id: number, steps: Step[], put: (steps: Step[]) => Step[], outer: Place | undefined): Place[] {
    const { subject, callables, parametersOf } = this.around;
    return steps.flatMap(({ name, args }, at) => {
      if (!args) return [];
      const { parameters, unread } = parametersOf(callables[id]!, at === 0 ? undefined : name);
      const most = (at === 0 && !outer ? subject.mostArguments : undefined) ?? Infinity;
      const count = Math.min(most, Math.max(args.length, parameters.filter(({ isRest }) => !isRest).length));
      return Array.from({ length: count }, (_, index) => {
        const rest = parameters.slice(0, index + 1).find(({ isRest }) => isRest);
        const slot = rest ? { ...rest, domain: rest.domain.item(0), isOptional: false } : parameters[index];
        return this.from({
          ...(slot ?? { name: '', domain: unread, isOptional: false }),
          key: `${id} ${at === 0 ? 'new' : name}(${rest?.name ?? index})`,
          value: args[index],
          isNarrow: outer?.isNarrow ?? (subject.passedOn !== undefined && (at > 0 || !subject.passedOn.includes(index))),
          put: (value) => put(steps.with(at, { name, args: withArgument(args, index, value) })),
        });
      }).flat();
    });
  }

  private from(place: Place): Place[] {
    const { value, put, domain } = place;
    if (Array.isArray(value)) return [place, ...this.inList(place, value)];
    if (isTagged(value, 'object')) return [place, ...this.inObject(place, value)];
    if (isTagged(value, 'made'))
      return [place, ...this.inSteps(value.callable, value.steps, (steps) => put({ ...value, steps }), place)];
    if (!isTagged(value, 'built') || !/^(Map|Set)$/.test(value.type)) return [place];
    const items = { ...place, key: `${place.key}.items`, value: value.args[0], domain: domain.inner(), isOptional: false };
    return [place, ...this.from({ ...items, put: (list) => put({ ...value, args: [Array.isArray(list) ? list : []] }) })];
  }

  private inList({ key, name, domain, isNarrow, put }: Place, items: Value[]): Place[] {
    const isMixed = domain.isTuple || new Set(items.map((each) => typeof each)).size > 1;
    const indexes = [...items.keys()].filter((index) => index < MOST_ITEMS - 1 || index === items.length - 1);
    return indexes.flatMap((index) =>
      this.from({
        key: `${key}[${isMixed ? index : ''}]`,
        name,
        value: items[index],
        domain: domain.item(index),
        isOptional: false,
        isItem: true,
        isNarrow,
        put: (value) => put(items.with(index, value === undefined ? UNDEFINED : value)),
      }),
    );
  }

  private inObject({ key, name: owner, domain, isNarrow, put }: Place, object: ObjectValue): Place[] {
    const { dictionaries, options } = this.around.subject.hints;
    const { slots, others } = domain.fieldsOf(object);
    const given = new Map(object.fields);
    const isOpen = domain.inner().basis === 'untyped';
    const isDictionary = others !== undefined || (isOpen && dictionaries.includes(owner));
    const samples = new Map(options.flatMap(([holder, name, sample]) => (isOpen && holder === owner ? [[name, sample]] : [])));
    const names = new Set([...given.keys(), ...slots.flatMap((slot) => (slot.isOptional ? slot.name : [])), ...samples.keys()]);
    return [...names].slice(0, MOST_FIELDS).flatMap((name) => {
      const slot = slots.find((each) => each.name === name);
      const isItem = isDictionary && !slot;
      return this.from({
        ...(slot ?? { name, domain: others ?? domain.inner(), isOptional: samples.has(name) }),
        key: `${key}.${isItem ? '*' : name}`,
        value: given.get(name),
        sample: samples.get(name),
        isItem,
        isNarrow,
        put: (value) => put(withField(object, name, value)),
      });
    });
  }
}
