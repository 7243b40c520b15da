export { baselineFor, resolveBaseline } from './baseline.ts';
export { contractFromFlags, DISCOVERY, readContract, type ContractFlags } from './contracts.ts';
export { loadPolicy, type PolicyInForce } from './policy.ts';
export { bindEvidence } from './prove.ts';
export { activeSession, closeSession, openSession, requireSession } from './sessions.ts';
