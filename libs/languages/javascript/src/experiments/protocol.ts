// How the three parties of an experiment talk, through files in one folder: the script that conducts it, the runner
// that stays alive for it, and the probes inside each test process.
import { join } from 'node:path';
import type { Break, Step } from '@oguard/model';
import type { ValueType } from '../breaks/variants.ts';

/** The variable that names the folder. */
export const FOLDER = 'OGUARD_EXPERIMENT';
/** The variable that tells a process which test started it. */
export const STARTED_BY = 'OGUARD_TRIAL';
/** Where the copy holds the `Experiment`. */
export const EXPERIMENT_FILE = '.oguard/experiment.json';

/** One run of some test files, with at most one break. */
export interface Trial {
  id: number;
  /** Absolute paths. */
  files: string[];
  /** Set when only some tests are to run: the titles of each one's suites, then its own. */
  only?: string[][] | undefined;
  active?: (Break & { mostHits: number }) | undefined;
  /** Other trials run beside it, so it may make no claim. */
  isShared?: boolean | undefined;
  /** A file may end at the first test that meets the break and fails. */
  bails?: boolean | undefined;
  /** What broken code is held to. */
  bounds: Bounds;
}

export interface Bounds {
  copy: string;
  /** The runner's own files, and the temporary folder that the experiment has to itself. */
  scratch: string;
  temporary: string;
  /** What the tests started with nothing broken. Undefined where that is not known. */
  programs?: string[] | undefined;
}

/**
 * What two runs of a test could meet on: files in the `copy`, a fixed `port`, a `program` other than Node, `native` code,
 * a global `setup`, or a `service` that the tests did not start.
 */
export type Claim = 'copy' | 'port' | 'program' | 'native' | 'setup' | 'service';

/** Where in a trial something happened. Both are empty outside any test file, and `test` is outside any test. */
export interface Whereabouts {
  trial: number;
  file: string;
  test: string;
}

/** A call that a replay wants to know of. The steps of one `scene` are a call, and the calls on what it gave. */
interface RecordedStep {
  scene: string;
  callable: number;
  step: Step;
}

/**
 * One line of the log. A `refused` break did something that it may not, or ran without end.
 * `made` is a new entry of the temporary folder.
 */
export type Note = Whereabouts &
  (
    | { hit: number; type?: ValueType | undefined }
    | { program: string }
    | { refused: string }
    | { claim: Claim }
    | { made: string }
    | { bailed: true }
    | RecordedStep
  );

export const trialPath = (folder: string): string => join(folder, 'trial.json');
export const replyPath = (folder: string, trial: number): string => join(folder, `reply-${trial}.json`);
export const logPath = (folder: string): string => join(folder, 'log');

/** Runners differ on whether a suite with no title has a place in a test's name. */
export const nameOf = (titles: string[]): string => titles.filter(Boolean).join(' > ');

export const escaped = (title: string): string => title.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** Matches those tests by the end of their names, since runners join titles in different ways. It may match a few more. */
export const patternFor = (only: string[][]): string => `(?:${only.map((titles) => escaped(titles.at(-1)!)).join('|')})$`;
