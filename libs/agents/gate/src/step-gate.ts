import type { StepGate } from '@oguard/model';

/** The engine remembers most judgements, so the gate's tables are loaded only for a new step. */
export const stepGate: StepGate = async (text, place) => (await import('./judge.ts')).judgeStep(text, place);
