// The descriptor of a built-in rule. To add a rule, write one in `rules/` and list it in `table.ts`.
import type { RuleDefaults } from '@oguard/model';
import type { AllFacts } from './facts/facts.ts';
import type { Finding } from './finding.ts';
import type { Step, Subjects } from './steps.ts';

/** A pure function from one subject to the findings about it. */
export type Finder<Subject, Found = Finding> = (subject: Subject, facts: AllFacts) => Found | Found[];

export type Finders<Steps extends Step, Found = Finding> = { [S in Steps]: Finder<Subjects[S], Found> };

export interface Rule<Id extends string = string> {
  id: Id;
  /** In each mode, unless the policy says otherwise. */
  severity: RuleDefaults;
  /** What it means when the rule fires, in one sentence. */
  meaning: string;
  /** How its findings come from the facts: a function for each step that it takes part in. */
  on: Partial<Finders<Step>>;
  /** For `oguard explain`: the types of the contract's and the policy's entries that can set it off. */
  setOffBy?: string[];
  /** Its findings ask for a better test. A verdict has only the worst few of all such. */
  asksForTest?: true;
  /** Where its evidence may be longer than others', in characters. */
  longestEvidence?: number;
}

/** Keeps the id and the names of the steps in the type, so that `table.ts` can check them. */
export const defineRule = <Id extends string, Steps extends Step>(
  rule: Omit<Rule<Id>, 'on'> & { on: Finders<Steps> },
): Omit<Rule<Id>, 'on'> & { on: Finders<Steps> } => rule;

export const BLOCKS: RuleDefaults = { fast: 'block', final: 'block' };
export const WARNS: RuleDefaults = { fast: 'warn', final: 'warn' };
export const WARNS_THEN_BLOCKS: RuleDefaults = { fast: 'warn', final: 'block' };
/** For proof that is owed only when the work is done. */
export const BLOCKS_IN_FINAL: RuleDefaults = { fast: 'silent', final: 'block' };
export const WARNS_IN_FINAL: RuleDefaults = { fast: 'silent', final: 'warn' };
/** It warns, and no policy can make it block. */
export const GUESSES: RuleDefaults = { ...WARNS, inference: true };
