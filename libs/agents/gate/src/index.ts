export { judgeCommand } from './judge.ts';
export { stepGate } from './step-gate.ts';
