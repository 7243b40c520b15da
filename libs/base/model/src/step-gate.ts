// How the engine asks the gate about a step of the repository's own, before it runs one.

export interface Danger {
  /** What would be lost. */
  reason: string;
}

export interface StepJudgement {
  danger: Danger | undefined;
  /** The scripts that it calls, and their files. */
  scripts: { file: string; script: string }[];
  /** No file had a part in the judgement, so it holds for as long as the text does. */
  byTextAlone: boolean;
}

export interface StepPlace {
  cwd: string;
  home: string;
  root: string;
  protectedBranches(): string[];
  step: {
    /** The text of a file, if scripts are to come from another tree than the one on disk. */
    read?: ((path: string, fromDisk: (path: string) => string | undefined) => string | undefined) | undefined;
    /** What git has said, to share among the steps of one check. */
    answers: Map<string, string | undefined>;
  };
}

export type StepGate = (text: string, place: StepPlace) => Promise<StepJudgement>;
