// A module of its own, so that loading it does not load the engine, beside which the rest of the gate's library is bundled.
export { judgeCommand } from '@oguard/gate';
