// All that the page shows, at one moment.
import type {
  CheckRecord,
  CodeFrame,
  Decision,
  ErrorDocument,
  PastVerdict,
  ProofLine,
  Receipt,
  Severity,
  TaskKind,
  Trace,
  TracedProject,
  Verdict,
  Violation,
  WatcherBill,
} from '@oguard/model';

export interface ObjectiveView {
  goal: string;
  kind: TaskKind;
  /** `file` is a contract that no session here holds. */
  state: 'open' | 'finished' | 'abandoned' | 'replaced' | 'file';
  session: string | null;
  /** If it was amended since. */
  firstGoal?: string | undefined;
  inferred: string[];
  scope: { expected: string[]; sensitive: string[] };
  constraints: string[];
  proofs: (ProofLine & { bindings: string[] })[];
}

export interface CheckView extends Pick<
  CheckRecord,
  'id' | 'kind' | 'project' | 'status' | 'cached' | 'reused' | 'command' | 'log'
> {
  reason: string;
  covers: number[];
  durationMs?: number | undefined;
  /** When its process began and ended, in ms from the start of the check. */
  span?: [number, number] | undefined;
}

export interface VerdictView extends Omit<
  Verdict,
  'checks' | 'violations' | 'acceptance' | 'proofs' | 'reproduction' | 'receipt'
> {
  at: number;
  /** Why it no longer says where the work stands. */
  outdated?: string | undefined;
  other?: string | undefined;
  findings: (Violation & { frame?: CodeFrame | undefined; meaning: string })[];
  findingCount: number;
  changes: Trace['changes'];
  projects: TracedProject[];
  projectCount: number;
  checks: CheckView[];
  skipped: Trace['skipped'];
}

/** A finding or a request that only a person can settle. */
export interface DecisionView {
  id: string;
  title: string;
  rule: string;
  place?: string;
  /** The finding that shows its code. */
  finding?: string;
  decision?: Decision | undefined;
}

/** Work that the agent can be handed. */
export interface OfferView {
  id: string;
  prompt: string;
  /** `nobody`: no conversation could take it. */
  state: 'open' | 'handed' | 'nobody';
}

export interface ConversationView {
  /** The program and its surface, as people call them. */
  name: string;
  model: string;
  effort: string;
  host: string;
  /** Undefined for promises that no conversation has claimed yet. */
  hostLabel: string | undefined;
  id: string;
  lastSeen: number;
  receipt: Receipt;
  obligations: { claim: string; state: string; source: string; id: string; reason?: string | undefined }[];
  diagnostics: { code: string; message: string; count: number; active: boolean }[];
}

export interface SettingsView {
  /** Of the hooks, as name and value. */
  hooks: [string, string][];
  policy: { type: string; id: string; terms: string; source: string }[];
  rules: { id: string; meaning: string; fast: Severity | 'silent'; final: Severity | 'silent'; source?: string | undefined }[];
}

export interface Snapshot {
  repository: string;
  branch: string | null;
  objective: ObjectiveView | null;
  verdict: VerdictView | null;
  /** Set when the last check gave no verdict. */
  error: ErrorDocument['error'] | null;
  /** Commands are running now. */
  busy: boolean;
  decisions: DecisionView[];
  offers: OfferView[];
  conversations: ConversationView[];
  bills: Record<string, WatcherBill>;
  /** Latest first. */
  history: PastVerdict[];
  sessions: { id: string; goal: string; kind: TaskKind; state: string; startedAt: number }[];
  settings: SettingsView;
  problems: string[];
}

/** What a page is opened with. A file has `writtenAt`; a served page follows its server instead. */
export interface PageData {
  snapshot: Snapshot;
  writtenAt?: number;
}

/** `renew` only trades one token for the next. */
export type PageAction = { action: 'renew' } | { action: 'approve' | 'reject' | 'revoke' | 'hand-over'; id: string };

/** A token that was good is answered with the next, even if the action fails. */
export interface PageReply {
  token?: string;
  error?: string;
}
