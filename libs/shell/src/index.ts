export { commandsIn, type Invocation } from './invocations.ts';
export { judgeCommand, type Danger } from './judge.ts';
export type { Place } from './scene.ts';
