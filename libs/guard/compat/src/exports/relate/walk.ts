import { getOrInsert } from '@oguard/util';
import ts from 'typescript';
import { readAnnotations, relateMissing } from './annotations.ts';
import { withinBound } from './foreign.ts';
import { relateComputed, relateParameter } from './generics.ts';
import { atomOf, enumOf, is, isMissing, primitiveOf, withoutSubstitution } from './kinds.ts';
import { relateAtoms, relateTops } from './leaves.ts';
import { relateLists } from './lists.ts';
import { relateNamed } from './named.ts';
import { relateObjects } from './objects.ts';
import { arePaired } from './survey.ts';
import {
  idOf,
  type Context,
  type Difference,
  type Draft,
  type Fit,
  type Flow,
  type Marks,
  type Task,
  type Walker,
} from './task.ts';
import { relateUnions } from './unions.ts';

// Counted from the last named type. Only a type that grows as it is expanded gets this far.
const DEEPEST = 40;

/**
 * Goes through two types side by side, breadth first, so that each difference is found by its shortest route.
 * The sides have a checker each: that keeps their globals apart, and makes nominal types a matter of names.
 */
export class Walk implements Walker {
  readonly differences: Difference[] = [];
  private readonly queue: Task[] = [];
  private readonly seen = new Set<string>();

  /** `settled` holds named types whose directions are already known, and are not to be added to. */
  constructor(
    readonly context: Context,
    readonly isTrial = false,
    private readonly settled?: ReadonlyMap<ts.Symbol, Flow[]>,
  ) {}

  run(): Difference[] {
    for (const task of this.queue) {
      if (this.isTrial && this.differences.some(({ effect }) => effect !== 'compatible')) break;
      if (this.context.left.tasks-- < 0) {
        this.note(task, 'unknown', 'its types expand too far to be compared');
        break;
      }
      if (task.depth > DEEPEST) this.note(task, 'unknown', 'its type nests too deeply to be compared');
      else this.relate(task);
    }
    this.queue.length = 0;
    return this.differences;
  }

  visit(task: Task): void {
    this.queue.push(task);
  }

  note(
    task: Task,
    effect: Difference['effect'],
    detail: string | (() => string),
    drafts: (Draft | undefined)[] = [],
    marks: Marks = {},
  ): void {
    const text = this.isTrial ? '' : typeof detail === 'string' ? detail : detail();
    const place = task.place.length > 0 ? `${task.place.join(' > ')}: ` : '';
    const { site, from, generic } = task;
    this.differences.push({
      effect,
      site,
      from,
      generic,
      detail: place + text,
      drafts: drafts.filter((draft) => draft !== undefined),
      ...marks,
      computed: marks.computed || (effect === 'break' && !task.route),
    });
  }

  fit(task: Task): Fit {
    const { knownFits } = this.context;
    const key = `${idOf(task.before)} ${idOf(task.now)} ${task.flow} ${task.bound} ${task.opened.length}`;
    if (!knownFits.has(key)) {
      // A type that contains itself fits unless something else says otherwise.
      knownFits.set(key, 'same');
      const trial = new Walk(this.context, true);
      trial.visit({ ...task, route: undefined, holders: undefined });
      const effects = trial.run().map(({ effect }) => effect);
      knownFits.set(key, effects.some((effect) => effect !== 'compatible') ? 'breaks' : effects.length > 0 ? 'fits' : 'same');
    }
    return knownFits.get(key)!;
  }

  first(key: string): boolean {
    return this.seen.size < this.seen.add(key).size;
  }

  meet(symbol: ts.Symbol, flow: Flow | 'partly'): boolean {
    if (this.isTrial) return true;
    if (this.settled) return this.settled.get(symbol)?.includes(flow === 'partly' ? 'in' : flow) ?? true;
    getOrInsert(this.context.flows, symbol, () => new Set()).add(flow);
    return true;
  }

  private relate(given: Task): void {
    const bounded = withinBound(this.context, {
      ...given,
      before: withoutSubstitution(given.before),
      now: withoutSubstitution(given.now),
    });
    const task = bounded && readAnnotations(this, bounded);
    if (!task) return;
    const { before, now } = task;
    const either = (test: (type: ts.Type) => unknown): boolean => Boolean(test(before) || test(now));
    if (either(isMissing)) return relateMissing(this, task);
    if ((atomOf(before) !== undefined && atomOf(before) === atomOf(now)) || arePaired(this.context, before, now)) return;
    if (relateNamed(this, task) || relateParameter(this, task) || relateTops(this, task)) return;
    if (either((type) => type.isUnion() || enumOf(type) || is(type, ts.TypeFlags.Never))) {
      if (relateUnions(this, task)) return;
    }
    if (relateComputed(this, task)) return;
    if (either((type) => atomOf(type) ?? primitiveOf(type))) return relateAtoms(this, task);
    if (!relateLists(this, task)) relateObjects(this, task);
  }
}
