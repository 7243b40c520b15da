import type { Obstacle } from './repository.ts';

/** One difference in what a consumer can rely on: a package's exports, or a schema. */
export interface BoundaryChange {
  kind: 'api' | 'schema';
  /** `breaking` is shown to break a consumer; `suspected` may, but nothing shows it. */
  effect: 'breaking' | 'suspected' | 'compatible';
  /** What a consumer calls it: `CheckoutService.complete`, `POST /orders`. */
  name: string;
  /** What tells it from other changes, with nothing that varies between runs or machines. */
  identity: string;
  /** From the repository root. For something that is gone: the file that should still offer it. */
  file: string;
  line: number;
  message: string;
  /** For a break of types, its witness; for a schema, the pointer with what it was and is. */
  evidence: string;
  /** Shell text, run from the repository root, that fails because of the change. */
  reproduce?: string;
  /** For an API: the specifier that a consumer imports, and the export. `*` stands for a whole entry point. */
  imported?: { specifier: string; name: string; state: 'added' | 'changed' | 'removed' };
}

export interface BoundaryReport {
  changes: BoundaryChange[];
  /** What could not be compared, each with its place. */
  unknowns: Obstacle[];
}
