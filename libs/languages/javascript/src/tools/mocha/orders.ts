// What passes between the guard and its plugin inside Mocha.
import type { Command } from '@oguard/model';

/** The variable that holds the `Orders`. */
export const ORDERS = 'OGUARD_MOCHA';

/** Paths are from the command's folder. */
export interface Orders extends Pick<Command, 'preloads' | 'setupTests' | 'withWholeSuite'> {
  /** The files to run and report on. With none, all that Mocha finds. */
  files: string[];
}

/** Stands in a report's `problem` when the Mocha that started is not one that the plugin knows. */
export const UNKNOWN_INSIDES = 'unknown insides';
