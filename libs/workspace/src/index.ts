export { openWorkspace } from './workspace.ts';
