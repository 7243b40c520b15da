// What each tool answers: the JSON of the command of the same name. These name the fields that an agent acts on.
import * as z from 'zod';

/** Other fields may follow. A client refuses an answer that does not fit, and the guard may be upgraded while it serves. */
const fields = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> =>
  z.object(shape).meta({ additionalProperties: true });

const text = z.string();
const texts = z.array(text);
const status = z.enum(['pass', 'warn', 'block']);
const mode = z.enum(['fast', 'final']);
const criterionState = z.enum(['proven', 'violated', 'unknown', 'not_applicable']);
const requestState = z.enum(['pending', 'approved', 'rejected']);

const WHERE = { worktree: text.describe('The worktree that this is about, if the repository has several').optional() };

const FINDING = { id: text, rule_id: text, severity: text, file: text, line: z.number(), message: text };

const violation = fields({
  ...FINDING,
  evidence: text,
  reproduce: text,
  next_action: text,
  needs_approval: z.boolean().describe('Only a person can let it through').optional(),
});

const VERDICT = {
  status,
  next: z.enum(['continue', 'correct', 'ask_human']),
  mode,
  complete: z.boolean().describe('False if some checks have no result yet'),
  session: text.nullable(),
  kind: text,
  impact: fields({ files: texts, modules: texts, risk: text, confidence: text, uncertainty: texts }),
  violations: z.array(violation),
  acceptance: z.array(fields({ id: text, state: criterionState, evidence: text })),
  reproduction: fields({ state: text, evidence: text }).optional(),
  proofs: z.array(fields({ id: text, state: text, evidence: text })),
  pending: texts,
  not_checked: z.array(fields({ id: text, reason: text })),
  changed_lines: fields({ total: z.number(), run: z.number(), pinned: z.number() }).optional(),
  checks: z.array(fields({ id: text, status: text, command: text })),
  checks_run: z.number(),
  checks_cached: z.number(),
};

const SESSION = {
  session: text,
  kind: text,
  goal: text,
  baseline: text,
  acceptance: z.array(fields({ id: text, statement: text })),
  scope: fields({ expected: texts, sensitive: texts }),
  constraints: z.array(fields({ text, state: text })),
};

const undefinedChecks = texts.describe('Checks that the contract names and no policy defines');

const LEFT_BEHIND = {
  left_blocked: texts.describe('The rules that blocked the session which was closed. Tell the user'),
  carried_over: texts,
};

const optional = <Shape extends z.ZodRawShape>(shape: Shape): { [Name in keyof Shape]: z.ZodOptional<Shape[Name]> } =>
  z.object(shape).partial().shape;

export const OUTPUTS = {
  start: fields({
    ...optional({ ...SESSION, undefined_checks: undefinedChecks, replaced: text.nullable(), ...LEFT_BEHIND }),
    session: text,
    ...WHERE,
  }),
  check: fields({ ...VERDICT, ...WHERE }),
  prove: fields({ id: text, ...SESSION, undefined_checks: undefinedChecks, ...WHERE }),
  amend: fields({
    id: text,
    state: z.enum(['applied', ...requestState.options]),
    needs_approval: z.boolean(),
    applied: texts,
    asked: text.nullable(),
    ...SESSION,
    undefined_checks: undefinedChecks,
    ...WHERE,
  }),
  finish: fields({
    state: z.enum(['open', 'finished', 'abandoned']).describe('An abandoned session has no verdict'),
    ...optional({ ...VERDICT, ...LEFT_BEHIND }),
    ...WHERE,
  }),
  status: fields({
    ...optional(SESSION),
    session: text.nullable(),
    acceptance: z.array(fields({ id: text, statement: text, state: criterionState })).optional(),
    requests: z.array(fields({ id: text, type: text, summary: text, state: requestState })).optional(),
    last_verdict: fields({ status, mode, complete: z.boolean(), stale: z.boolean(), violations: z.array(fields(FINDING)) })
      .nullable()
      .optional(),
    suspended: z.array(fields({ session: text, branch: text.nullable(), goal: text })),
    running: fields({ jobs: z.array(fields({ id: text, state: text })), processes: z.array(fields({ kind: text })) }),
    ...WHERE,
  }),
  explain: fields({
    subject: text,
    type: z.enum(['criterion', 'rule', 'finding', 'test', 'file', 'check']),
    mode,
    line: fields({ state: text }).optional(),
    rule: fields({ id: text, meaning: text }).optional(),
    criterion: fields({ id: text, statement: text, state: criterionState, evidence: text }).optional(),
    checks: z.array(fields({ id: text, reason: text, command: text })),
    skipped: z.array(fields({ id: text, reason: text })),
    findings: z.array(violation).nullable(),
    ...WHERE,
  }),
};

export type Output<Name extends keyof typeof OUTPUTS> = z.input<(typeof OUTPUTS)[Name]>;
