export { commandsIn } from './invocations.ts';
export { judgeCommand } from './judge.ts';
