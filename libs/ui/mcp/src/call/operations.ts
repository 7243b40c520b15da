// Each tool calls the engine's operation as the command of the same name does, and answers with the same JSON and text.
import {
  abandonSession,
  amendSession,
  budgetMsOf,
  explain,
  finishSession,
  openRepository,
  proveCriterion,
  readStatus,
  runCheck,
  sameVerdict,
  startSession,
} from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import { currentConversation } from '@oguard/hooks';
import type { Verdict } from '@oguard/model';
import { compact, explanationLines, plainText, verdictLines } from '@oguard/report';
import {
  abandonDocument,
  abandonText,
  amendDocument,
  amendText,
  finishLine,
  proveDocument,
  proveText,
  quietStartDocument,
  quietStartText,
  startDocument,
  startText,
  statusDocument,
  statusText,
} from '@oguard/views';
import type { Arguments, ToolName } from '../inputs.ts';
import type { Answer } from '../messages.ts';
import type { Output } from '../outputs.ts';

export interface Following {
  signal: AbortSignal;
  onProgress(finished: number, planned: number): void;
}

type Operations = { [Name in ToolName]: (given: Arguments<Name>, cwd: string, following: Following) => Promise<Answer> };

export const OPERATIONS: Operations = {
  async start({ quiet, min_change, cwd: _given, ...flags }, cwd) {
    const repository = openRepository(cwd, stepGate);
    const conversation = currentConversation(repository.store);
    // `replace: false` is no flag given, and leaves the engine to see whether the user has moved on.
    const request = { ...flags, minChange: min_change, replace: flags.replace || undefined, cwd, conversation };
    const started = await startSession(repository, request);
    if (quiet) return { document: quietStartDocument(started), text: quietStartText(started) };
    return { document: startDocument(started), text: startText(started) };
  },

  async check({ mode = 'fast', base, contract, staged, commit, budget, no_cache, full }, cwd, following) {
    const isPlain = mode === 'fast' && !staged && !no_cache && (base ?? contract ?? commit) === undefined;
    const request = { cwd, mode, base, contract, staged, commit, cache: !no_cache, budgetMs: budgetMsOf(mode, budget) };
    const earlier = isPlain ? sameVerdict(cwd) : undefined;
    return verdictAnswer(earlier ?? (await runCheck({ ...request, ...following }, stepGate)), full);
  },

  async prove({ id, test = [], check = [], not_applicable, untestable, text }, cwd) {
    const binding = { tests: test, checks: check, notApplicable: not_applicable, untestable, text };
    const bound = await proveCriterion(openRepository(cwd, stepGate), id, binding, cwd);
    return { document: proveDocument(bound), text: proveText(bound) };
  },

  async amend({ min_change, drop_scope, drop_sensitive, drop_constraint, cwd: _given, ...flags }, cwd) {
    const amended = await amendSession(openRepository(cwd, stepGate), {
      ...flags,
      minChange: min_change,
      dropScope: drop_scope,
      dropSensitive: drop_sensitive,
      dropConstraint: drop_constraint,
    });
    return { document: amendDocument(amended), text: amendText(amended) };
  },

  async finish({ abandon, full }, cwd, following) {
    const repository = openRepository(cwd, stepGate);
    if (abandon) {
      const abandoned = await abandonSession(repository);
      return { document: abandonDocument(abandoned), text: abandonText(abandoned) };
    }
    const finished = await finishSession(repository, following);
    const { document, text } = verdictAnswer(finished.verdict, full);
    return { document: { ...document, state: finished.state }, text: `${text}\n${finishLine(finished)}` };
  },

  async status(_given, cwd) {
    const repository = openRepository(cwd, stepGate);
    const status = await readStatus(repository, currentConversation(repository.store)?.key);
    return { document: statusDocument(status), text: statusText(status) };
  },

  async explain({ subject, mode = 'fast', ...flags }, cwd) {
    const explanation = await explain(openRepository(cwd, stepGate), subject, { ...flags, mode, cwd });
    return { document: explanation satisfies Output<'explain'>, text: plainText(explanationLines(explanation)) };
  },
};

function verdictAnswer(verdict: Verdict, full: boolean | undefined): Answer {
  const shown = full ? verdict : compact(verdict);
  return { document: shown satisfies Output<'check'>, text: plainText(verdictLines(shown)) };
}
