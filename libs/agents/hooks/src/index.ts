export { act, handingOf } from './act.ts';
export { currentConversation } from './current-conversation.ts';
export { runHook } from './run.ts';
export { followHostSandbox } from './sandbox.ts';
export { servedWorktree } from './served.ts';
export { backgroundWatchers, WATCHERS } from './watchers/watchers.ts';
