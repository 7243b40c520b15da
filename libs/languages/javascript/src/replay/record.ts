// Runs inside each test process of an experiment, and notes the arguments that the recorded functions get.
import type { Step, Value } from '@oguard/model';
import type { Probes } from '../experiments/probes.ts';
import { capture } from './values/capture.ts';

/** One call, and the later calls on what it gave. */
interface Scene {
  id: string;
  callable: number;
  steps: Step[];
}

const MOST_IN_TEST = 40;
const MOST_IN_PROCESS = 600;
const MOST_STEPS = 16;
const MOST_PARTS = 300;
const LONGEST_STEP = 8000;

export class Recorder {
  /** By instance, and by each scene itself: the scenes that a later call belongs to. A subclass's instance is in several. */
  private readonly scenes = new WeakMap<object, Scene[]>();
  private readonly made = new WeakMap<object, Scene>();
  private readonly counts = new Map<string, number>();
  private readonly prefix = `${process.pid} ${Math.random()}`;
  private started = 0;

  constructor(private readonly probes: Probes) {}

  /** What the recorders in the code call. Whatever goes wrong here must not reach the test. */
  readonly record = (what: 'call' | 'step' | 'made', ...given: unknown[]): Scene | undefined => {
    if (!this.probes.trial || this.probes.trial.active) return undefined;
    try {
      if (what === 'call') return this.begin(...(given as Parameters<Recorder['begin']>));
      if (what === 'made') this.bind(...(given as Parameters<Recorder['bind']>));
      else
        for (const scene of this.scenes.get(given[0] as object) ?? []) this.add(scene, given[1] as string, given[2] as unknown[]);
    } catch {
      // The call stays unrecorded.
    }
    return undefined;
  };

  private begin(callable: number, args: ArrayLike<unknown>): Scene | undefined {
    if (!this.hasRoom(`${callable} ${this.probes.whereabouts}`, MOST_IN_TEST) || !this.hasRoom(String(callable), MOST_IN_PROCESS))
      return undefined;
    const scene: Scene = { id: `${this.prefix} ${++this.started}`, callable, steps: [] };
    this.scenes.set(scene, [scene]);
    this.add(scene, '', args);
    return scene;
  }

  private bind(scene: Scene | undefined, instance: object, className: string): void {
    if (!scene) return;
    this.scenes.set(instance, [...(this.scenes.get(instance) ?? []), scene]);
    if (instance.constructor.name === className) this.made.set(instance, scene);
  }

  private add(scene: Scene, name: string, given: ArrayLike<unknown> | undefined): void {
    if (scene.steps.length >= MOST_STEPS) return;
    const known = (object: object): Value | undefined => {
      const origin = this.made.get(object);
      return origin && { is: 'made', callable: origin.callable, steps: [...origin.steps] };
    };
    const list = Array.from(given ?? []);
    const args = list.slice(0, list.findLastIndex((each) => each !== undefined) + 1).map((each): Value => {
      const value = capture(each, { room: MOST_PARTS, known });
      return JSON.stringify(value).length <= LONGEST_STEP ? value : { is: 'opaque' };
    });
    const step = { name, args: given && args };
    scene.steps.push(step);
    this.probes.note({ scene: scene.id, callable: scene.callable, step });
  }

  private hasRoom(key: string, most: number): boolean {
    const count = this.counts.get(key) ?? 0;
    if (count < most) this.counts.set(key, count + 1);
    return count < most;
  }
}
