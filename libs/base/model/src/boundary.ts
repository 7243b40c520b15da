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
  /** That line's text, by which it is found again once edits inside function bodies have moved it. */
  anchor?: string;
  message: string;
  /** For a break of types, its witness; for a schema, the pointer with what it was and is. */
  evidence: string;
  /** Shell text, run from the repository root, that fails because of the change. */
  reproduce?: string;
  /** It takes something away, as against altering it. */
  removes?: boolean;
  /** For an API: the specifier that a consumer imports, and the export. `*` stands for a whole entry point. */
  imported?: { specifier: string; name: string; state: 'added' | 'changed' | 'removed' };
}

export interface BoundaryReport {
  changes: BoundaryChange[];
  /** What could not be compared, each with its place. */
  unknowns: Obstacle[];
}

export interface PackageReport extends BoundaryReport {
  /** `low` when an entry point is plain JavaScript, of which only the names are compared. */
  confidence: 'high' | 'low';
}

/** A report for each package, by the folder that it has now. */
export type ApiReport = Record<string, PackageReport>;

/** The built-in check that compares public contracts. */
export const API_DIFF = 'api-diff';

/** The cause of an unknown about an entry point that the baseline could not trace to its source either. */
export const NEVER_TRACED = 'never traced';

/** What the change does to every public contract, as far as is known. */
export interface Boundaries extends BoundaryReport {
  /** `folder` is that of the package, for a change to an API. */
  changes: (BoundaryChange & { folder?: string })[];
  /** Packages' exports have yet to be compared, or could not be. */
  unseen: boolean;
  /** Folders of the packages whose exports were compared by name alone. */
  byName: string[];
}

/** A file of another project that imports what changed. */
export interface Consumer {
  file: string;
  line: number;
}
