import type { Stamps } from './inputs.ts';
import type { Change } from './trees.ts';

/** What a generator did when it last ran on a copy of the working tree. It is a memo, under the generator's id and line. */
export interface GeneratorRun {
  inputs: Stamps;
  /** Everything that it read was seen. */
  isComplete: boolean;
  /** A digest of each ignored file that it wrote or removed. Undefined if it failed. */
  outputs: Record<string, string> | undefined;
}

export type PathChange = Pick<Change, 'path' | 'status'>;
