export { activeSession } from './active-session.ts';
export { amend, type AmendFlags } from './amend.ts';
export { signApproval, signedApprovals } from './approvals.ts';
export { reviewedBase } from './base-branch.ts';
export { baselineFor, parentOf, resolveBaseline } from './baseline.ts';
export { withConstraintsBound } from './constraints/bind.ts';
export { constraintStates, unverifiedConstraints } from './constraints/states.ts';
export { contractText, DISCOVERY, readContract, type DeclaredContract } from './contracts.ts';
export { decidedText, DECISION_OF, recordDecision, shownFinding, type Decided } from './decisions.ts';
export { contractFromFlags, refuseEmpty, type ContractFlags } from './flags.ts';
export { isOnly, keepsBehaviour, MIGRATION_STEPS, objectivesOf, restartIdentity, TASK_KINDS } from './objectives.ts';
export { withCommandLimits } from './policy/command-limits.ts';
export { hookSettings, type HookSettings } from './policy/hook-settings.ts';
export { LAYERS } from './policy/layers.ts';
export { isSatisfiedBy, readLicence } from './policy/licences.ts';
export { loadOwnPolicy, loadPolicy, readSignable, ruleIdsOf, type PolicyInForce } from './policy/load.ts';
export { keysIn, openSignedPolicy, organisationOf, type SignedPolicy } from './policy/organisation.ts';
export { findAst } from './policy/patterns.ts';
export { DEFAULT_PROOF_SECONDS, provisionsOf, statedSeverity, trustedFor } from './policy/provisions.ts';
export { relaxes } from './policy/tightening.ts';
export { bindEvidence, type Binding } from './prove.ts';
export { identityOf, inForce, questionOf, requestsOf } from './requests.ts';
export { savedContracts, sumOf } from './saved.ts';
export {
  closeSession,
  currentTerms,
  openSession,
  requireSession,
  unfinishedSessions,
  workHasBegun,
  type Unfinished,
} from './sessions.ts';
export { isEnvelope, newSigner, readSigner, seal, SIGNING_KEY, unseal, type Signer } from './signatures.ts';
