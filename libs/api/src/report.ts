import type { BoundaryReport } from '@oguard/model';

export interface PackageReport extends BoundaryReport {
  /** `low` when an entry point is plain JavaScript, of which only the names are compared. */
  confidence: 'high' | 'low';
}

/** What `api-diff.cjs` writes: a report for each package, by the folder that it has now. */
export type ApiReport = Record<string, PackageReport>;
