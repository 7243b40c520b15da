import type { Tooling } from '@oguard/common';
import { rustAdapter } from './adapter.ts';
import { cargo } from './cargo.ts';

export const rustTooling: Tooling = { adapter: rustAdapter, providers: { cargo } };
