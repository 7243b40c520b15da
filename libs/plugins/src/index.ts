export { askPlugin, type PluginPlace } from './ask.ts';
export { describePlugin, type DescribedPlugin } from './describe.ts';
