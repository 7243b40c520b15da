import type { Baseline, Mode, Session, Shard, Work } from '@oguard/model';

/** What a caller wants judged. */
export interface Question {
  /** Relative paths in the request are from here. */
  cwd: string;
  mode: Mode;
  base?: string | undefined;
  contract?: string | undefined;
  /** Judge the index alone. */
  staged?: boolean | undefined;
  /** Judge a past commit. */
  commit?: string | undefined;
  /** Ids of findings that a maintainer approved. */
  approved?: string[] | undefined;
  /** The conversation that a hook asks for. With no session, the change is what it did. */
  conversation?: string | undefined;
  /** Which of that conversation's work. For any but the objective's, an open session lends only its exceptions. */
  work?: Work | undefined;
  /** Compare with this, whatever else would be the baseline. */
  since?: Baseline;
  /** No verdict follows, so an empty change is no mistake. */
  forReading?: boolean;
  /** Run and judge only this share of the checks. */
  shard?: Shard | undefined;
  /** Judge by this session, from its own baseline, though it may be closed. */
  asSession?: Session;
}
