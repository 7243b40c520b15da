// Runs inside each process of an experiment. It notes which test hits which probe, and makes the trial's break.
import fs from 'node:fs';
import { types } from 'node:util';
import { VALUE_TYPES, WAYS, type ValueType } from '../breaks/variants.ts';
import { logPath, nameOf, STARTED_BY, trialPath, type Claim, type Note, type Trial, type Whereabouts } from './protocol.ts';

// Taken now, as a test may mock them.
const { openSync, readFileSync, writeSync } = fs;
const { parse, stringify } = JSON;
const { env } = process;
const builtIns = Reflect.get(process, 'moduleLoadList') as string[] | undefined;

type Said = Note extends infer Each ? (Each extends Note ? Omit<Each, keyof Whereabouts> : never) : never;

/** It looks no deeper than it must, as a getter or a proxy would notice. */
export function typeOf(value: unknown): ValueType {
  if (value === null || value === undefined) return 'nothing';
  if (typeof value === 'boolean') return value ? 'true' : 'false';
  if (typeof value === 'number' || typeof value === 'string' || typeof value === 'function') return typeof value as ValueType;
  if (typeof value !== 'object' || types.isProxy(value)) return 'object';
  if (Array.isArray(value)) return value.length > 0 ? 'array' : 'empty-array';
  if (types.isPromise(value)) return 'promise';
  return Object.hasOwn(value, '$$typeof') ? 'element' : 'object';
}

/** One bit for each type, and one for a hit with no value. */
const bitOf = (type: ValueType | undefined): number => 1 << (type ? VALUE_TYPES.indexOf(type) : VALUE_TYPES.length);

/** Node's own SQLite writes files as unseen as an addon does. */
const usesSqlite = (): boolean => builtIns?.includes('NativeModule sqlite') === true;

export class Probes {
  /** Undefined outside any test file, where nothing is broken. */
  trial: Trial | undefined;
  private where: Whereabouts = { trial: 0, file: '', test: '' };
  private running: string[] = [];
  /** By probe: the bits of what has been noted for the current test. */
  private noted: number[] = [];
  private hitsOfBreak = 0;
  /** The tests of this file in which the break ran. */
  private readonly met = new Set<string>();
  private readonly claims = new Set<Claim>();
  private log: number | undefined;
  private unwritten = '';

  constructor(private readonly folder: string) {}

  /** For a process that a test started. A later trial's break is not its own. */
  continueFrom(where: Whereabouts): void {
    const trial = this.readTrial();
    this.trial = trial.id === where.trial ? trial : { ...trial, active: undefined };
    this.moveTo(where);
  }

  beginFile(file: string): void {
    this.trial = this.readTrial();
    this.hitsOfBreak = 0;
    this.met.clear();
    this.claims.clear();
    this.running = [];
    this.moveTo({ trial: this.trial.id, file, test: '' });
  }

  endFile(): void {
    this.trial = undefined;
    this.moveTo({ trial: 0, file: '', test: '' });
  }

  beginTest(titles: string[]): void {
    this.running.push(nameOf(titles));
    this.followTests();
  }

  endTest(titles: string[]): void {
    const index = this.running.lastIndexOf(nameOf(titles));
    if (index >= 0) this.running.splice(index, 1);
    if (usesSqlite()) this.claim('native', false);
    this.followTests();
  }

  /** Whether the rest of the file is to be left out, now that this test has failed. */
  bailsAfter(titles: string[]): boolean {
    if (!this.trial?.bails || !(this.met.has(nameOf(titles)) || this.met.has(''))) return false;
    this.note({ bailed: true });
    return true;
  }

  /** In a shared trial it also ends what was about to make the claim, unless that is too late. */
  claim(claim: Claim, mayRefuse = true): void {
    if (!this.claims.has(claim)) this.note({ claim });
    this.claims.add(claim);
    if (mayRefuse && this.trial?.isShared) this.refuse(`use a ${claim} beside another trial`);
  }

  /** What the probes in the code call: first with `isEntry`, to ask whether a break stands in for the site, then with its value. */
  readonly probe = (id: number, value: unknown, isEntry?: boolean): unknown => {
    const active = this.trial?.active;
    if (id !== active?.site) {
      if (!active) this.noteHit(id, isEntry ? undefined : typeOf(value));
      return value;
    }
    const way = WAYS[active.variant];
    if (!isEntry) return way.value(value as never);
    this.noteHit(id, undefined);
    this.met.add(this.where.test);
    if (++this.hitsOfBreak > active.mostHits) this.refuse('run without end');
    return !way.keepsOriginal;
  };

  /** Ends what broken code was about to do. The trial is then no evidence. */
  refuse(deed: string): never {
    this.note({ refused: deed });
    throw new Error(`Code that oguard broke on purpose may not ${deed}`);
  }

  note(said: Said): void {
    this.unwritten += `${stringify({ ...this.where, ...said })}\n`;
    this.write();
  }

  readTrial(): Trial {
    return parse(readFileSync(trialPath(this.folder), 'utf8')) as Trial;
  }

  /** For the variables of a process that is started now. */
  get whereabouts(): string {
    return stringify(this.where);
  }

  private write(): void {
    try {
      if (this.unwritten) writeSync((this.log ??= openSync(logPath(this.folder), 'a')), this.unwritten);
      this.unwritten = '';
    } catch {
      // A test has put another file system in place for a while, or the experiment is over.
    }
  }

  private noteHit(id: number, type: ValueType | undefined): void {
    const bit = bitOf(type);
    if ((this.noted[id] ?? 0) & bit) return;
    this.noted[id] = (this.noted[id] ?? 0) | bit;
    this.note({ hit: id, type });
  }

  /** While tests run side by side, a hit cannot be put down to one of them. A test inside another can. */
  private followTests(): void {
    const innermost = this.running.at(-1) ?? '';
    const isNested = this.running.slice(0, -1).every((name) => innermost.startsWith(`${name} > `));
    this.moveTo({ ...this.where, test: isNested ? innermost : '' });
  }

  private moveTo(where: Whereabouts): void {
    this.write();
    this.where = where;
    this.noted = [];
    // A thread takes its variables from here.
    if (where.file === '') delete env[STARTED_BY];
    else env[STARTED_BY] = this.whereabouts;
  }
}

/** The probes of this process, once the preload has set them up. */
export const probesHere = (): Probes => (Reflect.get(process, '__oguardProbes') as () => Probes)();
