import type { Tooling } from '@oguard/common';
import { rustAdapter } from './adapter.ts';
import { cargo } from './cargo.ts';
import { tryCargo } from './trial.ts';

export const rustTooling: Tooling = { adapter: rustAdapter, providers: { cargo: { ...cargo, trial: tryCargo } } };
