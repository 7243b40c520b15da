import type { explain as load } from './explain.ts';

/** Loaded on first use, so that a check does not pay for it. */
export const explain: typeof load = async (...given) => (await import('./explain.ts')).explain(...given);
