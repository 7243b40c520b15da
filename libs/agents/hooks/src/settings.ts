// A module of its own, so that loading it does not load all of the contract library.
export { hookSettings } from '@oguard/contract';
