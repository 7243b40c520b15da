export { askPlugin } from './ask.ts';
export { editOf, type PluginEdit } from './code.ts';
export { describePlugin, type DescribedPlugin } from './describe.ts';
