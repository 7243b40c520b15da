// Varies an input, one value at a time, and stays inside the function's domain.
import type { Hints, ObjectValue, Step, Value } from '@oguard/model';
import { getOrInsert, unique } from '@oguard/util';
import { numberValue, UNDEFINED } from '../values/capture.ts';
import { allIn, argumentsIn, isTagged, partAt } from '../values/parts.ts';
import { isPlausible, lastWordOf, numbersFor, timesFor, type Tiers } from './numbers.ts';
import { pathsFor } from './paths.ts';
import { placesIn, type Place, type Surroundings } from './places.ts';
import { keysFor, stringsFor } from './strings.ts';

export interface Variation {
  place: Place;
  value: Value | undefined;
  /** No caller may pass it. It counts only if the old version refuses it with an error of its own, and the new one does not. */
  isDoubtful: boolean;
}

type Choices = Tiers<Value | undefined> & { isDoubtful?(this: void, value: Value | undefined): boolean };

const LONGEST_LIST = 120;
const LOWER = /^(min|minimum|lo|low|lower)$/;
const UPPER = /^(max|maximum|hi|high|upper)$/;

const numbersIn = (values: (Value | undefined)[]): number[] => values.filter((each) => typeof each === 'number');
const timeOf = (value: Value | undefined): Value | undefined =>
  isTagged(value, 'built') && value.type === 'Date' ? value.args[0] : undefined;
const isAbsent = (value: Value | undefined): boolean => value === undefined || value === null || isTagged(value, 'undefined');

export class Variations {
  /** By the key of a place: what the tests have there. */
  private readonly seen = new Map<string, Map<string, Value | undefined>>();
  private readonly hints: Hints;

  constructor(
    private readonly around: Surroundings,
    seeds: Step[][],
  ) {
    this.hints = around.subject.hints;
    for (const { key, value } of seeds.flatMap((steps) => placesIn(steps, around)))
      getOrInsert(this.seen, key, () => new Map()).set(JSON.stringify([value]), value);
  }

  of(steps: Step[]): Tiers<Variation> {
    const places = placesIn(steps, this.around);
    const values = argumentsIn(steps).flatMap(allIn);
    const tiers: Tiers<Variation> = { first: [], rest: [] };
    for (const place of places) {
      const { isDoubtful, ...choices } = this.choicesAt(place, values);
      const breaksOrder = orderCheck(place, places);
      for (const tier of ['first', 'rest'] as const)
        for (const value of choices[tier])
          if (value !== place.value)
            tiers[tier].push({ place, value, isDoubtful: breaksOrder(value) || (isDoubtful?.(value) ?? false) });
    }
    return tiers;
  }

  private choicesAt(place: Place, values: Value[]): Choices {
    const { domain, value, isNarrow } = place;
    const seen = [...(this.seen.get(place.key)?.values() ?? [])];
    // Where tests go against the declared type, or pass another member of a union, their values say little about this input.
    const fitting = seen.filter(
      (each) => !isAbsent(each) && (domain.basis !== 'typed' || (typeof each === 'object' && typeof value === 'object')),
    );
    const listed = isNarrow ? [] : [...domain.literals, ...this.absencesAt(place, seen)];
    const samples = isNarrow ? [] : [...domain.samples(), ...(place.sample === undefined ? [] : [place.sample])];
    const base = isAbsent(value) ? [...fitting, ...samples][0] : value;
    const own =
      base === undefined || (isNarrow && isAbsent(value)) ? { first: [], rest: [] } : this.like(base, place, seen, values);
    const others =
      domain.basis === 'typed' ? samples.filter((each) => typeof each !== typeof base || typeof each === 'object') : [];
    return {
      ...own,
      first: [...listed, ...(isAbsent(value) ? [base] : []), ...own.first],
      rest: [...fitting.slice(0, 8), ...others, ...own.rest],
    };
  }

  private absencesAt({ domain, name, isOptional, isItem }: Place, seen: (Value | undefined)[]): (Value | undefined)[] {
    if (domain.basis !== 'untyped') return isOptional ? [undefined] : [];
    if (domain.isUnknown) return [UNDEFINED, null];
    const { optional, nullable } = this.hints;
    const asked = isItem ? '[]' : name;
    return [
      ...(isOptional || optional.includes(asked) || seen.includes(undefined) ? [undefined, UNDEFINED] : []),
      ...(nullable.includes(asked) ? [null] : []),
    ];
  }

  /** Other values of the same type. */
  private like(value: Value, place: Place, seen: (Value | undefined)[], values: Value[]): Choices {
    const { domain, isNarrow } = place;
    const lengths = values.flatMap((each) => (typeof each === 'string' || Array.isArray(each) ? each.length : []));
    const time = timeOf(value);
    if (typeof value === 'number' && domain.takesAny('number'))
      return this.numbersLike(
        value,
        place,
        numbersIn([value, ...seen]),
        unique([value, ...numbersIn(values), ...lengths]).slice(0, 8),
      );
    if (isNarrow) return { first: [], rest: [] };
    if (typeof value === 'boolean' && domain.basis !== 'typed') return { first: [true, false], rest: [] };
    if (typeof value === 'string' && domain.takesAny('string')) {
      const { first, rest } = stringsFor(value, numbersIn(values), this.hints);
      const isCharacter =
        /^(sep|separator|delimiter|char|ch|fill|pad|symbol)$/.test(lastWordOf(place.name)) && value.length === 1;
      const siblings = values.filter((each) => typeof each === 'string').slice(0, 8);
      return {
        first: [...first, ...siblings, ...pathsFor(value, values)],
        rest,
        isDoubtful: (each) => isCharacter && typeof each === 'string' && each.length !== 1,
      };
    }
    if (typeof time === 'number')
      return {
        first: timesFor(time, numbersIn(values.map(timeOf))).map((each) => ({ is: 'built', type: 'Date', args: [each] })),
        rest: [],
      };
    if (Array.isArray(value) && !domain.isTuple) return this.listsLike(value, place, numbersIn(values));
    if (!isTagged(value, 'object')) return { first: [], rest: [] };
    const { others, slots } = domain.fieldsOf(value);
    const isDictionary =
      (others !== undefined && slots.length === 0) ||
      (domain.basis === 'untyped' && this.hints.dictionaries.includes(place.name));
    const lists = isDictionary
      ? [
          [],
          value.fields.toReversed(),
          ...value.fields.slice(0, 8).map((_, index) => value.fields.toSpliced(index, 1)),
          ...withOtherKeys(value.fields),
        ]
      : [];
    return { first: lists.map((fields) => ({ ...value, fields })), rest: [] };
  }

  private numbersLike(value: number, { name, isNarrow }: Place, seen: number[], nearby: number[]): Choices {
    const { first, rest } = numbersFor(value, nearby, this.hints);
    const isInReach = (each: number): boolean =>
      !isNarrow ||
      (each >= Math.min(...seen) && each <= Math.max(...seen) && (Number.isInteger(each) || !seen.every(Number.isInteger)));
    const asValues = (list: number[]): Value[] => list.filter(isInReach).map((each) => numberValue(each === 0 ? 0 : each));
    return {
      first: asValues(first),
      rest: asValues(rest),
      isDoubtful: (each) => typeof each === 'number' && !isPlausible(each, name, seen, this.hints),
    };
  }

  private listsLike(items: Value[], { key, domain }: Place, sizes: number[]): Choices {
    // Items of several types in an untyped list are a row, whose length is fixed.
    if (domain.basis !== 'typed' && new Set(items.filter((each) => !isAbsent(each)).map((each) => typeof each)).size > 1)
      return { first: [], rest: [] };
    const seen = [...(this.seen.get(`${key}[]`)?.values() ?? [])].filter((each) => each !== undefined);
    const more = [...seen.slice(0, 4), ...domain.item(0).samples()];
    const pool = [...items, ...more];
    const ofLength = (length: number): Value[] => Array.from({ length }, (_, index) => pool[index % pool.length]!);
    const lengths = [...this.hints.numbers, ...sizes].filter((size) => Number.isInteger(size) && size > 1 && size < LONGEST_LIST);
    return {
      first: [
        [],
        items.toReversed(),
        [...items, ...items.slice(0, 1)],
        [...items.slice(1), ...items.slice(0, 1)],
        items.slice(0, items.length / 2),
        ...items.slice(0, 8).flatMap((item, index) => [[item], items.toSpliced(index, 1)]),
        ...more.map((item) => [...items, item]),
      ],
      rest:
        pool.length === 0
          ? []
          : unique([3, 11, ...lengths.slice(0, 6).flatMap((size) => [size - 1, size, size + 1])]).map(ofLength),
    };
  }

  /** Whether a variation keeps what the tests' own lists keep: ids that differ, and the order of a list that is called sorted. */
  keepsInvariants(seed: Step[], varied: Step[]): boolean {
    const { callables, subject } = this.around;
    const lists = (steps: Step[]): Value[][] =>
      argumentsIn(steps)
        .flatMap(allIn)
        .filter((each) => Array.isArray(each));
    const hasDistinctIds = (list: Value[]): boolean => {
      const ids = list.map((item) => partAt(item, 'id')).filter((id) => typeof id !== 'object');
      return new Set(ids).size === ids.length;
    };
    const isSorted = (list: Value[]): boolean => list.every((item, index) => index === 0 || !(item! < list[index - 1]!));
    const names = [
      callables[subject.callable]!.name,
      ...this.around.parametersOf(callables[subject.callable]!, undefined).parameters.map(({ name }) => name),
    ];
    const rules = /sorted|binary|bisect|(lower|upper)Bound/i.test(names.join()) ? [hasDistinctIds, isSorted] : [hasDistinctIds];
    return rules.every((holds) => lists(varied).every(holds) || !lists(seed).every(holds));
  }
}

/** The fields of a dictionary, with one key after another changed. */
const withOtherKeys = (fields: ObjectValue['fields']): ObjectValue['fields'][] =>
  fields.slice(0, 8).flatMap(([key, value], index) =>
    keysFor(key)
      .filter((other) => !fields.some(([taken]) => taken === other))
      .map((other) => fields.with(index, [other, value])),
  );

/** Tells whether a value would put a lower bound above its upper one. */
function orderCheck(place: Place, places: Place[]): (value: Value | undefined) => boolean {
  const isNamed = (pattern: RegExp, { name }: Place): boolean =>
    name.split(/(?=[A-Z])|_/).some((word) => pattern.test(word.toLowerCase()));
  const bounds = (pattern: RegExp): number[] =>
    numbersIn(places.filter((each) => isNamed(pattern, each)).map(({ value }) => value));
  const [floors, ceilings] = [isNamed(UPPER, place) ? bounds(LOWER) : [], isNamed(LOWER, place) ? bounds(UPPER) : []];
  return (value) =>
    typeof value === 'number' && (floors.some((floor) => value < floor) || ceilings.some((ceiling) => value > ceiling));
}
