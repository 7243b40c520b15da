export { compact } from './compact.ts';
export { contractText } from './contract-text.ts';
export { explanationText } from './explanation-text.ts';
export { declaration, findingsForAgent, findingsForUser, instructions } from './feedback.ts';
export { planText } from './plan-text.ts';
export { blockerLine, receiptLines } from './receipt-text.ts';
export { errorText, safeText, section } from './terminal.ts';
export { verdictText } from './verdict-text.ts';
