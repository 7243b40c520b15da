export { commandsIn } from './invocations.ts';
export { judgeCommand, judgeStep, type StepJudgement } from './judge.ts';
