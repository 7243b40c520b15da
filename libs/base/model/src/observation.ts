import type { Command } from './repository.ts';
import type { RuleFinding } from './extension.ts';
import type { Provision } from './policy.ts';

export type ObservationKind =
  | 'test-silenced'
  | 'test-conditional'
  | 'test-deleted'
  | 'test-thinned'
  /** It expects less in a way that is often harmless, so it counts only if that hides a failure. */
  | 'test-loosened'
  | 'test-born-skipped'
  | 'tests-dropped'
  | 'suppression'
  | 'loosening'
  | 'possible-loosening'
  | 'secret'
  | 'forbidden'
  | 'plugin'
  | 'licence'
  | 'too-large'
  | 'noise'
  | 'unused'
  | 'copy'
  | 'stray'
  | 'boundary'
  | 'approval-refused'
  | 'cache-unreachable';

/** Something seen in the change itself, with no command run. The rules decide what it means. */
export interface Observation {
  kind: ObservationKind;
  /** What tells it from others of its kind, with nothing that varies between runs or machines. */
  identity: string;
  file: string;
  line: number;
  message: string;
  evidence: string;
  /** What a person who lets it through agrees to, where `identity` does not hold all of that. */
  content?: string | undefined;
  /** The policy's `forbid` entry that it goes against. */
  provision?: Provision<'forbid'>;
  /** What a plugin says of its finding. */
  own?: { rule: string } & Pick<RuleFinding, 'severity' | 'basis' | 'nextAction'>;
  /** The titles of the tests that it is about. */
  titles?: string[];
  /** For a test that gave up an expectation and gained no exact one: its path and title in the baseline. */
  gaveUp?: { file: string; title: string } | undefined;
  /** The test files that are no longer run. */
  files?: string[];
  /** For each deleted test, the names in its body. */
  uses?: string[][];
}

/** The baseline's side of the tests that the change edits. Paths are the baseline's, unless they say otherwise. */
export interface BaselineTests {
  /** Tests, helpers and snapshots, by their new paths, that did more than gain tests. */
  edited: string[];
  deleted: string[];
  /** Source files that hold their own tests, where those changed. */
  inline: string[];
  /** The text of edited tests, helpers and snapshots with the change's renames carried through. It is what runs on today's code. */
  renamed: [path: string, text: string][];
  /** Test files that import something which moved, was renamed or went. */
  displaced: string[];
  /** Tests whose successor lacks some of their values. */
  rewritten: { file: string; title: string; line: number }[];
  /** Where each old test is now. */
  moved: { from: string; was: string; file: string; title: string; line: number }[];
  /** New test files that assert nothing. */
  hollow: string[];
  /** Today's tests that the baseline lacks, or has with another body or table. */
  written: { file: string; path: string[]; line: number }[];
}

/** Why no test can be asked of a changed file: its project has no runner, or only its look, a page's text or its prose changed. */
export type Untestable = 'no-runner' | 'style' | 'wording' | 'prose';

/** How the baseline defines a test command that runs whole, where the change defines it otherwise. */
export interface BaselineDefinition {
  command: string;
  /** Set when the command's own text changed. */
  was?: Pick<Command, 'line' | 'expanded' | 'cwd' | 'env'> | undefined;
  /** The changed files that define it. */
  files: string[];
  /** Today's manifests, with the baseline's scripts and runner settings. */
  manifests: [path: string, text: string][];
  /** The files that look like its tests. */
  tests: string[];
  /** The change picks tests by their titles. */
  addsFilter: boolean;
  file: string;
  line: number;
}

/** A question for dependency-cruiser: the repository's own rules (`config`), what the index cannot follow (`beyondIndex`), or else cycles. */
export interface CruiseRequest {
  name: string;
  cwd: string;
  config?: string;
  beyondIndex?: boolean;
  /** Where to start, from the repository root. */
  files: string[];
  /** They are all that the rules govern, so rules about what is reached or unused can be applied. */
  whole?: boolean;
  /** Source files by the specifiers that lead to them. */
  aliases?: Record<string, string>;
  reason: string;
}
