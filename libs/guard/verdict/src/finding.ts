import type { Contract, PlannedCheck, Severity, Violation } from '@oguard/model';

/** How to see a finding again. `reproduce.ts` turns it into shell text. */
export type Reproducer =
  /** Only the guard can see it, so run `oguard check` or `oguard plan` again. */
  | { via: 'guard' | 'plan' }
  /** Run a check by hand, or only as far as one of its builds. */
  | { via: 'check'; check: PlannedCheck; build?: string | undefined }
  | { via: 'diff'; path: string }
  /** Show what the last final check found out about a changed line. */
  | { via: 'line'; path: string; line: number }
  | { via: 'shell'; line: string };

/** What a rule found. Whether it blocks is decided in `decide.ts`. */
export interface Finding {
  /** What tells it from other findings of its rule, with nothing that varies between runs or machines. */
  identity: string;
  file: string;
  line: number;
  message: string;
  evidence: string;
  reproduce: Reproducer;
  /** `{id}` stands for the id that the finding gets. */
  nextAction: string;
  /** Left out, it is a fact, unless its whole rule is a guess. An inference can only warn. */
  basis?: 'fact' | 'inference';
  /** Replaces the rule's default, where the case is milder than the rule. */
  severity?: Severity;
  /** It awaits a run that may withdraw it. */
  provisional?: boolean;
  /** Only a person can settle it. */
  needsPerson?: boolean;
  /** What an approval covers beyond `identity`: the change to these files, or else this text. More change is a new question. */
  coversFiles?: string[] | undefined;
  coversContent?: string | undefined;
  /** It rests on the kind of this objective, which may be a guess or about to change. */
  objective?: Contract;
  /** Where the workspace imports what it is about. */
  consumers?: string[];
  /** The criterion that it is about. */
  criterion?: string;
  /** Approving it accepts that something was taken away. */
  removal?: boolean;
  /** What the violation says of it as data. */
  marks?: Pick<Violation, 'thrown_at' | 'progress' | 'preexisting' | 'unverified'> | undefined;
}

/** A finding with the id of its rule, which is built in or the repository's own. */
export interface NamedFinding extends Finding {
  rule: string;
}

export const VIA_GUARD: Reproducer = { via: 'guard' };

export const UNDO_OR_ASK = 'Undo it, or ask a person, who answers with: oguard approve {id}';
