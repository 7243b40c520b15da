// Looks for an input on which two versions of one function differ, and shrinks it.
import type { Counterexample, Difference, Incomparable, Replayed, Step, Value } from '@oguard/model';
import type { Seed } from '../seeds.ts';
import { garbageIn, type Leniency } from '../values/differ.ts';
import { argumentsIn } from '../values/parts.ts';
import type { Side } from './build.ts';
import { differenceOf, garbageOf, isCrash, isNewlyAccepted, mayStayInside } from './judge.ts';
import type { Tiers } from './numbers.ts';
import type { Surroundings } from './places.ts';
import { play, type Outcome } from './play.ts';
import { queueOf } from './queue.ts';
import { Variations, type Variation } from './vary.ts';
import { realNow, type World } from './world.ts';

export interface Sides {
  before: Side;
  now: Side;
}

export interface Search extends Surroundings {
  /** Each call loads both versions anew. */
  load(this: void): Sides;
  leniency: Leniency;
  deadline: number;
}

interface Input extends Seed {
  /** What the old version's answer to the test's own arguments held of the signs of a mishap. */
  garbage: string[];
  isDoubtful: boolean;
}

type Found = Input & Counterexample & { entered: number[] };

const MOST_INPUTS = 2500;
const MOST_SHORTENED = 2;
const MOST_SHRINKS = 800;
const MOST_FALSE_ALARMS = 5;
/** A first call may load modules. */
const FIRST_CALL_MS = 2000;
const CALL_MS = 200;

const sizeOf = (steps: Step[]): number => JSON.stringify(steps).length;
const lengthOf = (value: Value | undefined): number => (Array.isArray(value) ? value.length : 0);

export class Searcher {
  private readonly sides: Sides;
  /** The places at which a value made a call run out of time, with that value's sign and size. */
  private readonly slow = new Set<string>();
  private readonly entered = new Set<number>();
  private inputs = 0;
  private falseAlarms = 0;

  constructor(private readonly search: Search) {
    this.sides = search.load();
  }

  async compare(recorded: Seed[]): Promise<Omit<Replayed, 'callable'>> {
    const seeds = await this.usableAmong(recorded);
    if (typeof seeds === 'string') return { inputs: 0, obstacle: seeds };
    const variations = new Variations(
      this.search,
      seeds.map(({ steps }) => steps),
    );
    let found: Found | undefined;
    for (const seed of seeds) found ??= await this.confirmed(await this.attempt(seed));
    if (found && this.search.subject.mayHaveNewContract) return { inputs: 0, obstacle: 'new-contract' };
    found ??= await this.amongVariations(seeds, variations);
    if (!found)
      return { inputs: this.inputs, entered: [...this.entered], obstacle: this.inputs === 0 ? 'unbuildable' : undefined };

    const { inputs } = this;
    const { steps, difference, isAsync, testFile, entered } =
      (await this.confirmed(await this.shrunk(found, variations))) ?? found;
    return { inputs, entered, counterexample: { steps, difference, isAsync, testFile } };
  }

  /** Nothing is varied unless the old version gives the same answer twice to each of the tests' own inputs. */
  private async usableAmong(recorded: Seed[]): Promise<Input[] | Incomparable> {
    const { before, now } = this.sides;
    const usable: Input[] = [];
    let obstacle: Incomparable = 'unbuildable';
    for (const seed of recorded) {
      if (realNow() > this.search.deadline) return usable.length > 0 ? usable : 'no-time';
      const { mostArguments = Infinity } = this.search.subject;
      if (seed.steps[0]!.args!.length > mostArguments) continue;
      const first = await this.run(before, seed.steps, { era: 0 }, FIRST_CALL_MS);
      const today = first.spoiled ? first : await this.run(now, seed.steps, { era: 0 }, FIRST_CALL_MS);
      if (today.spoiled === 'acts-outside' || today.spoiled === 'limit') return today.spoiled;
      obstacle = today.spoiled ?? obstacle;
      if (today.spoiled) continue;
      const second = await this.run(before, seed.steps, { era: 1 }, FIRST_CALL_MS);
      if (second.spoiled || differenceOf(first, second, this.search.leniency)) return 'unsteady';

      // The test passed, so a step that crashes here lacks something that it had there, such as a mock.
      const crashed = [first, today].flatMap(({ observed }) =>
        observed.flatMap(({ value, step }) => (isCrash(value) ? step : [])),
      );
      const steps = seed.steps.filter((_, index) => !crashed.includes(index));
      if (!crashed.includes(0)) usable.push({ steps, testFile: seed.testFile, garbage: garbageOf(first), isDoubtful: false });
    }
    return usable.length > 0 ? usable : obstacle;
  }

  private async amongVariations(seeds: Input[], variations: Variations): Promise<Found | undefined> {
    const tiersOf = (seed: Input): Tiers<Variation> & { seed: Input } => ({ seed, ...variations.of(seed.steps) });
    const own = seeds.map(tiersOf);
    // In a list of one item, no other item can hide what a change to that one does.
    const shortened = own.flatMap(({ seed, first }) => {
      const single = first.find(({ place, value }) => lengthOf(place.value) > 1 && lengthOf(value) === 1);
      return single ? { ...seed, steps: single.place.put(single.value) } : [];
    });
    const tiers = [...own, ...shortened.slice(0, MOST_SHORTENED).map(tiersOf)];
    const tried = new Set<string>();
    for (const [seed, variation] of queueOf(tiers, MOST_INPUTS)) {
      if (tried.size >= MOST_INPUTS || this.falseAlarms >= MOST_FALSE_ALARMS || realNow() > this.search.deadline) break;
      const found = await this.confirmed(await this.attemptVaried(seed, variation, variations, tried));
      if (found) return found;
    }
    return undefined;
  }

  private async attemptVaried(
    from: Input,
    variation: Variation,
    variations: Variations,
    tried: Set<string>,
  ): Promise<Found | undefined> {
    const { place, value } = variation;
    const steps = place.put(value);
    const text = JSON.stringify(steps);
    const kind = `${place.key} ${typeof value === 'number' ? [Math.sign(value), Number.isInteger(value), value > 20].join() : typeof value}`;
    if (tried.has(text) || this.slow.has(kind) || !variations.keepsInvariants(from.steps, steps)) return undefined;
    tried.add(text);
    return this.attempt({ ...from, steps, isDoubtful: from.isDoubtful || variation.isDoubtful }, this.sides, { era: 0 }, kind);
  }

  private async attempt(input: Input, sides = this.sides, world: World = { era: 0 }, kind = ''): Promise<Found | undefined> {
    const timeoutMs = sides === this.sides ? CALL_MS : FIRST_CALL_MS;
    const before = await this.run(sides.before, input.steps, world, timeoutMs);
    const now = before.spoiled ? before : await this.run(sides.now, input.steps, world, timeoutMs);
    if (now.spoiled === 'limit') this.slow.add(kind);
    if (now.spoiled) return undefined;
    this.inputs++;
    for (const index of now.entered) this.entered.add(index);

    const difference = differenceOf(before, now, this.search.leniency);
    return difference && this.counts(difference, input, before)
      ? { ...input, difference, entered: now.entered, isAsync: before.isAsync || now.isAsync }
      : undefined;
  }

  private counts(difference: Difference, { steps, garbage, isDoubtful }: Input, before: Outcome): boolean {
    const expected = [...garbage, ...argumentsIn(steps).flatMap(garbageIn)];
    if (garbageOf(before).some((sign) => !expected.includes(sign))) return false;
    if (this.search.subject.passedOn && mayStayInside(difference)) return false;
    return !isDoubtful || isNewlyAccepted(difference);
  }

  /** It must come again in modules that no call has touched, in both eras, and not only from the last bits of a float. */
  private async confirmed(found: Found | undefined): Promise<Found | undefined> {
    if (!found) return undefined;
    const roundsAlike = !this.search.subject.hints.traits.includes('rounds-otherwise');
    if (roundsAlike && !(await this.attempt(found, this.sides, { era: 0, isTidy: true }))) return undefined;
    const fresh = this.search.load();
    const [first, second] = [await this.attempt(found, fresh), await this.attempt(found, fresh, { era: 1 })];
    if (first && second && JSON.stringify(first.difference.before) === JSON.stringify(second.difference.before)) return first;
    this.falseAlarms++;
    return undefined;
  }

  /** Takes any smaller input that still shows such a difference, until there is none. */
  private async shrunk(start: Found, variations: Variations): Promise<Found> {
    const tried = new Set<string>();
    let best = start;
    for (let last: Found | undefined; last !== best;) {
      last = best;
      for await (const found of this.smallerThan(last, variations, tried)) {
        if (found?.difference.what !== start.difference.what || isCrash(found.difference.now) !== isCrash(start.difference.now))
          continue;
        best = found;
        break;
      }
    }
    return best;
  }

  private async *smallerThan(input: Found, variations: Variations, tried: Set<string>): AsyncGenerator<Found | undefined> {
    const { steps } = input;
    for (let index = steps.length - 1; index > 0; index--) yield this.attempt({ ...input, steps: steps.toSpliced(index, 1) });
    const { first, rest } = variations.of(steps);
    const sized = [...first, ...rest]
      .filter(({ isDoubtful }) => !isDoubtful)
      .map((variation) => ({ variation, size: sizeOf(variation.place.put(variation.value)) }))
      .filter(({ size }) => size < sizeOf(steps));
    for (const { variation } of sized.toSorted((a, b) => a.size - b.size))
      if (tried.size < MOST_SHRINKS && realNow() < this.search.deadline + FIRST_CALL_MS)
        yield this.attemptVaried(input, variation, variations, tried);
  }

  private run(side: Side, steps: Step[], world: World, timeoutMs: number): Promise<Outcome> {
    return play(side, this.search.subject.callable, steps, world, timeoutMs);
  }
}
