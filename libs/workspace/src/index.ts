export { JavaScriptAdapter } from './javascript/adapter.ts';
