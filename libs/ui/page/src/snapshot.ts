// All that the page shows, at one moment.
import type {
  BreakRecord,
  CheckRecord,
  CodeFrame,
  Decision,
  DecisionCover,
  ErrorDocument,
  FileDiff,
  LineState,
  PastVerdict,
  ProofLine,
  Receipt,
  Severity,
  TaskKind,
  Trace,
  TracedProject,
  TreeDiff,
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

export interface FindingView extends Violation {
  frame?: CodeFrame | undefined;
  /** The code at `thrown_at`. */
  thrownFrame?: CodeFrame | undefined;
  meaning: string;
}

export interface VerdictView extends Omit<
  Verdict,
  'checks' | 'violations' | 'acceptance' | 'proofs' | 'reproduction' | 'receipt' | 'shard'
> {
  at: number;
  /** Why it no longer says where the work stands. */
  outdated?: string | undefined;
  other?: string | undefined;
  findings: FindingView[];
  findingCount: number;
  fileCount: number;
  changes: Trace['changes'];
  projects: TracedProject[];
  projectCount: number;
  checks: CheckView[];
  skipped: Trace['skipped'];
}

export interface TriedBreak {
  /** The code, and what took its place. Left out where the diff masks it. */
  edit?: [original: string, replacement: string] | undefined;
  outcome: BreakRecord['outcome'];
  by?: number | undefined;
}

/** How a changed line stands. Tests are given by their places in the change's `tests`. */
export interface LineMark {
  line: number;
  state: LineState;
  /** Left out in a very large change. */
  detail?: { tests: number[]; breaks: TriedBreak[] };
}

/** A file's diff, with what the guard knows of it. */
export interface FileView extends FileDiff {
  area?: 'sensitive' | 'out of scope' | undefined;
  marks: LineMark[];
  /** Why some of its lines have no mark. */
  unmeasured?: string | undefined;
  /** Findings at its lines, by id. At a line that `threw`, the finding itself lies elsewhere. */
  findings: { id: string; line: number; threw: boolean }[];
}

export interface ChangeView extends TreeDiff {
  /** What needs a person's eyes comes first. */
  files: FileView[];
  tests: string[];
  /** It has only the first files, and the server is about to send the rest. */
  isLoading: boolean;
}

/** A finding or a request that only a person can settle. */
export interface DecisionView {
  id: string;
  title: string;
  rule: string;
  decision?: Decision | undefined;
  decidedAt?: number | undefined;
  /** An unfinished session left it. */
  isCarried?: boolean;
  /** Undefined beyond the first hundred. */
  cover?: DecisionCover | undefined;
}

/** Work that the agent can be handed. */
export interface OfferView {
  id: string;
  prompt: string;
  /** `handed`: it waits for the agent's next turn. `nobody`: no conversation could take it. */
  state: 'open' | 'handed' | 'received' | 'nobody';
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

/** Verdicts in a row that said the same. */
export interface HistoryRow extends PastVerdict {
  times: number;
  /** The page can show it in full. */
  opens: boolean;
}

/** One change and its verdict. */
export interface JudgedChange {
  objective: ObjectiveView | null;
  verdict: VerdictView | null;
  /** With no verdict, it is the work as it stands. A report leaves it out of earlier verdicts. */
  change: ChangeView | null;
}

export interface Snapshot extends JudgedChange {
  repository: string;
  branch: string | null;
  /** Edits that the verdict has not seen. */
  edits: TreeDiff | null;
  /** Set when the last check gave no verdict. */
  error: ErrorDocument['error'] | null;
  /** Commands are running now. */
  busy: boolean;
  decisions: DecisionView[];
  offers: OfferView[];
  conversations: ConversationView[];
  bills: Record<string, WatcherBill>;
  /** Latest first. */
  history: HistoryRow[];
  sessions: { id: string; goal: string; kind: TaskKind; state: string; startedAt: number }[];
  settings: SettingsView;
  problems: string[];
}

/** What a page is opened with. A file has `writtenAt`; a served page follows its server instead. */
export interface PageData {
  /** Left out for a visitor with no valid key. */
  snapshot?: Snapshot;
  /** A digest of the snapshot, so that the server need not send it again. */
  version?: string;
  /** Earlier verdicts, by their keys. A served page has the one that its address names. */
  past?: Record<string, JudgedChange>;
  writtenAt?: number;
}

/** `renew` only asks whether the tab may act. */
export type PageAction = { action: 'renew' } | { action: 'approve' | 'reject' | 'revoke' | 'hand-over'; id: string };

/** Whoever may act is given their pass and the key for reading, even if the action fails. */
export interface PageReply {
  token?: string;
  key?: string;
  error?: string;
}
