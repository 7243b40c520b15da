import type { Severity } from './contract.ts';
import type { Mode } from './impact.ts';

export interface RuleDefaults extends Record<Mode, Severity | 'silent'> {
  /** It rests on a guess, so no policy can make it block. */
  inference?: true;
  /** Some of its findings are milder or stricter than this. */
  varies?: true;
}

/** The built-in rules by id. `verdict` defines them, and the libraries below it are handed this table. */
export type RuleTable = ReadonlyMap<string, RuleDefaults>;
