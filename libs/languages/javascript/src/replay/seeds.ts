// Turns the recorded calls into the inputs from which a replay starts.
import type { ReplaySubject, Step, Value } from '@oguard/model';
import { byText, getOrInsert, memoize, unique } from '@oguard/util';
import type { Note } from '../experiments/protocol.ts';
import { child, parseFile, walk, type Node } from '../syntax/parse.ts';
import { isFunction } from '../syntax/scope.ts';
import { namesIn } from './plan/declarations.ts';
import { allIn, argumentsIn, isTagged, mapSteps } from './values/parts.ts';

export interface Seed {
  steps: Step[];
  testFile: string;
}

const MOST_SEEDS = 24;
const MOST_RARE_SEEDS = 4;
const GLOBALS =
  /^(undefined|NaN|Infinity|Math|Number|String|Boolean|Array|Object|JSON|Promise|Map|Set|\w*Error|parseInt|parseFloat|isNaN|setTimeout)$/;

/** A callback is run from its source if that needs nothing of the test. One that gives no result is only listened to. */
const callbackFrom = memoize((source: string): Value => {
  const { result, error } = parseFile('callback.js', `(${source})`);
  const node = error ? undefined : child((result.program.body as unknown as Node[])[0], 'expression');
  if (!isFunction(node) || /\bthis\b/.test(source)) return { is: 'function' };
  const body = child(node, 'body')!;
  const isDeed = /^(Assignment|Update)Expression$/.test(body.type) || child(child(body, 'callee'), 'property')?.name === 'push';
  const isSilent = body.type === 'BlockStatement' ? !/\b(return|throw)\b/.test(source) : isDeed;
  if (isSilent && !node.async) return { is: 'function', isListener: true };

  const declarations: unknown[] = [];
  walk(node, (each) => void declarations.push(each.params, each.id, each.param));
  const own = namesIn(declarations).names;
  const isClosed = [...namesIn(body).names].every((name) => own.has(name) || GLOBALS.test(name));
  return isClosed ? { is: 'function', source } : { is: 'function' };
});

/** A private string gives way to one of the same shape, before any variation could put it beyond masking. */
function harmless(value: Value, mask: (text: string) => string): Value {
  if (typeof value === 'string') return mask(value) === value ? value : value.replace(/\p{L}/gu, 'x').replace(/\d/g, '1');
  if (!isTagged(value, 'function') || value.source === undefined) return value;
  return mask(value.source) === value.source ? callbackFrom(value.source) : { is: 'function' };
}

/** Each of its calls, with each type of value that it holds. A variation keeps a value's type, so it cannot make up for one. */
function kindsIn({ steps }: Seed): string[] {
  const values = argumentsIn(steps).flatMap(allIn);
  const types = unique(values.map((each) => typeof each));
  return steps.flatMap(({ name }) => types.map((type) => `${name} ${type}`));
}

/** The short ones, a spread of the rest, and the shortest of each kind that those lack. The order does not depend on that of the tests. */
function someOf(seeds: Seed[], most: number): Seed[] {
  const byInput = new Map<string, Seed>();
  for (const seed of seeds.toSorted((a, b) => byText(b.testFile, a.testFile))) byInput.set(JSON.stringify(seed.steps), seed);
  const sorted = [...byInput].toSorted(([a], [b]) => a.length - b.length || byText(a, b)).map(([, seed]) => seed);
  if (sorted.length <= most) return sorted;
  const chosen = Array.from({ length: most }, (_, index) => sorted[Math.floor((index * sorted.length) / most)]!);
  const kinds = new Set(chosen.flatMap(kindsIn));
  for (const seed of sorted) {
    const lacking = kindsIn(seed).filter((kind) => !kinds.has(kind));
    if (lacking.length > 0 && chosen.length < most + MOST_RARE_SEEDS) chosen.push(seed);
    for (const kind of lacking) kinds.add(kind);
  }
  return chosen;
}

export class Seeds {
  private readonly scenes = new Map<string, Seed & { callable: number }>();

  add(notes: Note[]): void {
    for (const note of notes) {
      if (!('scene' in note) || note.file === '') continue;
      const { callable, file } = note;
      getOrInsert(this.scenes, note.scene, () => ({ callable, testFile: file, steps: [] })).steps.push(note.step);
    }
  }

  has(callable: number): boolean {
    return [...this.scenes.values()].some((scene) => scene.callable === callable);
  }

  of({ callable, methods }: Pick<ReplaySubject, 'callable' | 'methods'>, mask: (text: string) => string): Seed[] {
    const all = [...this.scenes.values()].filter((scene) => scene.callable === callable);
    // Each changed method gets a share, however seldom the tests call it.
    const groups = [...methods.map((method) => all.filter(({ steps }) => steps.some(({ name }) => name === method))), all];
    const chosen = unique(groups.flatMap((group) => someOf(group, Math.ceil(MOST_SEEDS / groups.length))));
    return chosen.map(({ steps, testFile }) => ({ testFile, steps: mapSteps(steps, (value) => harmless(value, mask)) }));
  }
}
