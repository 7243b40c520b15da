export { amendSession, type Amended, type AmendRequest } from './operations/amend.ts';
export { billsToday, midnight } from './operations/bills.ts';
export { codeFrames } from './operations/code-frames.ts';
export { compileContract } from './operations/compile-contract.ts';
export {
  conversationsFor,
  promisesOf,
  readReceipt,
  type Choice,
  type ConversationStatus,
  type PromisesView,
} from './operations/conversations.ts';
export { approveSteps, decide, listApprovals } from './operations/decide.ts';
export { describePlan } from './operations/describe-plan.ts';
export { discover, readPolicy } from './operations/discover.ts';
export { askException, type AskedException } from './operations/except.ts';
export { explain } from './operations/explain/lazy.ts';
export { abandonSession, finishSession, type Abandoned } from './operations/finish.ts';
export { coverageLine, coverageSince } from './operations/hook-coverage.ts';
export { initRepository, type Initialised } from './operations/init.ts';
export { lastVerdict, outdatedBy, type LastVerdict } from './operations/last-verdict.ts';
export { learn } from './operations/learn.ts';
export { mergeShards, readShards } from './operations/merge.ts';
export { backfillPromises, deferPromise, EXAMPLE_DIRECTIVE, makePromise } from './operations/promises.ts';
export { proveCriterion, type Bound } from './operations/prove.ts';
export { currentVerdict, verdictForCi } from './operations/report.ts';
export { runCheck } from './operations/run-check.ts';
export { sameVerdict } from './operations/same-verdict.ts';
export { saveContract } from './operations/save-contract.ts';
export { PLUGIN_NOT_INSTALLED, setUp } from './operations/set-up.ts';
export { makeKeyPair, signPolicy, verifyPolicy } from './operations/signed-policy.ts';
export { startSession, type Started, type StartRequest } from './operations/start.ts';
export { readStats, type Stats } from './operations/stats.ts';
export { readStatus, type SessionStatus, type Status } from './operations/status.ts';
export { findTestGaps } from './operations/test-gaps.ts';
export { openRepository, type Repository } from './repository.ts';
