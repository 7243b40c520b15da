import type { FORMATS } from './formats.ts';

export type CiFormat = keyof typeof FORMATS;

/** Few runs print for CI, so these formats load late. */
export const loadFormat = async (format: CiFormat): Promise<(typeof FORMATS)[CiFormat]> =>
  (await import('./formats.ts')).FORMATS[format];
