// What each tool takes: the flags of the command of the same name, with `_` for `-`. None of them approves.
import * as z from 'zod';
import { TASK_KINDS } from '@oguard/contract';

const text = (meaning: string): z.ZodOptional<z.ZodString> => z.string().describe(meaning).optional();
const flag = (meaning: string): z.ZodOptional<z.ZodBoolean> => z.boolean().describe(meaning).optional();

/** A flag that can be repeated. One text is taken for a list of one. */
const texts = (meaning: string): z.ZodOptional<z.ZodType<string[]>> =>
  z
    .preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(z.string()))
    .describe(meaning)
    .optional();

const oneOf = <const T extends string>(choices: readonly T[], meaning: string): z.ZodOptional<z.ZodType<T>> =>
  z
    .preprocess((given) => (typeof given === 'string' ? given.toLowerCase() : given), z.enum(choices))
    .describe(meaning)
    .optional();

/** Models send null or an empty list for what they mean to leave out, and copy `not-applicable` from the guard's advice. */
function tidied(given: unknown): unknown {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  const meant = Object.entries(given).filter(([, value]) => value !== null && !(Array.isArray(value) && value.length === 0));
  return Object.fromEntries(meant.map(([name, value]) => [name.replaceAll('-', '_'), value]));
}

const WHERE = { cwd: text('Your folder, if you work in another worktree than you began in') };

/** An unknown argument is refused, as is one that another makes void: neither must look as if it had been heeded. */
function argumentsOf<Shape extends z.ZodRawShape>(
  shape: Shape,
  conflicts: Partial<Record<keyof Shape, string[]>> = {},
): z.ZodType<z.output<z.ZodObject<Shape & typeof WHERE>>> {
  const known = z.strictObject({ ...shape, ...WHERE }).superRefine((given: Record<string, unknown>, context) => {
    const isGiven = (name: string): boolean => given[name] !== undefined && given[name] !== false;
    for (const [name, others = []] of Object.entries<string[] | undefined>(conflicts)) {
      const other = isGiven(name) ? others.find(isGiven) : undefined;
      if (other) context.addIssue({ code: 'custom', message: `${name} cannot be given with ${other}` });
    }
  });
  return z.preprocess(tidied, known);
}

const TASK = {
  goal: text('What the change is for'),
  kind: oneOf(TASK_KINDS, 'Decides what proof is owed'),
  acceptance: texts('Criteria that need evidence. A test with the same title proves one'),
  constraint: texts('Constraints in prose. One that forbids a path is enforced'),
  scope: texts('Globs where the change is expected, from the repository root'),
  sensitive: texts('Globs where a change needs a person'),
  metric: text('Improvement: a check or root script with one number on its last line'),
  direction: oneOf(['lower', 'higher'], 'Improvement: which way is better'),
  min_change: z.number().min(0).describe('Improvement: the least gain that counts, in percent').optional(),
  hold: texts('Improvement: metrics that may not worsen, as CHECK=lower|higher[,PERCENT]'),
  recovery: text('Migration: a check that it can be undone'),
  forward: text('Migration: a check that it works'),
  compatibility: text('Migration: a check that what came before still works'),
};

const DROPS = {
  drop: texts('Ids of criteria to drop'),
  drop_scope: texts('Globs to take out of the scope'),
  drop_sensitive: texts('Sensitive areas to drop'),
  drop_constraint: texts('Constraints to drop'),
};

const CHANGE = {
  mode: oneOf(['fast', 'final'], 'fast (the default) after an edit; final for all the proof'),
  base: text('Compare with the merge base of HEAD and this revision'),
  contract: text('Judge against this contract file instead of the session'),
  staged: flag('Judge the index alone'),
  commit: text('Judge a past commit against its parent'),
};

const full = flag('Cut no list from the answer');

export const INPUTS = {
  start: argumentsOf(
    {
      ...TASK,
      baseline: text('A revision to compare with, or `worktree` for the files as they are now'),
      contract: text('A YAML file to read the task from instead'),
      replace: flag('Close the open session although it has blocks'),
      quiet: flag('Answer with only the session and what needs attention'),
    },
    { contract: Object.keys(TASK) },
  ),
  check: argumentsOf(
    {
      ...CHANGE,
      budget: z
        .number()
        .min(0)
        .describe('Seconds to wait: 8 in fast mode, no limit in final. Call again for the rest')
        .optional(),
      no_cache: flag('Run every check again'),
      full,
    },
    { commit: ['staged'] },
  ),
  prove: argumentsOf({
    id: z.string().describe("A criterion's id, `reproduction` or `conclusion`"),
    test: texts('Tests, as FILE::TITLE or FILE'),
    check: texts('Checks of the policy, root scripts, or test, typecheck or lint'),
    not_applicable: text('Why the criterion does not apply'),
    untestable: text('For `reproduction`: why no test can show the bug'),
    text: text('For `conclusion`: what an investigation found'),
  }),
  amend: argumentsOf(
    {
      reason: text('Why, for the person who decides'),
      ...TASK,
      ...DROPS,
      withdraw: text('The id of an amendment or exception to take back'),
    },
    { withdraw: Object.keys({ ...TASK, ...DROPS }) },
  ),
  finish: argumentsOf({ abandon: flag('Close it unproven, without a check'), full }),
  status: argumentsOf({}),
  explain: argumentsOf(
    {
      subject: z.string().describe('A file, FILE:LINE, a test, or the id of a check, rule, criterion or finding'),
      ...CHANGE,
      full,
    },
    { commit: ['staged'] },
  ),
};

export type ToolName = keyof typeof INPUTS;
export type Arguments<Name extends ToolName> = z.output<(typeof INPUTS)[Name]>;
