import type { Decision, Request } from '@oguard/model';

/** A finding, as it is put to a person. */
export interface Matter {
  /** It changes with `content`, so an answer to it is an answer about that content alone. */
  id: string;
  /** The finding's id without its content. */
  topic: string;
  /** Undefined where the topic already says all that is asked. */
  content: string | undefined;
  /** The files whose change makes up that content. */
  files: string[] | undefined;
}

/** What people have decided, from every source that counts. */
export interface Approvals {
  /** A digest of these files, before and after the change. */
  contentOf(files: string[]): string;
  /** `by` is the id that the person gave. */
  decisionOn(matter: Matter): { by: string; decision: Decision } | undefined;
  /** Whether a finding of an exception's rule and scope is one of those that it was asked for. */
  isNamedBy(request: Request, matter: Matter): boolean;
}
