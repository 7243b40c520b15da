// The table of `--format` values for CI. A new format is one file and one line here.
import type { ErrorDocument } from '@oguard/model';
import type { Judged } from './judged.ts';

type Writer = (outcome: Judged | ErrorDocument, version: string) => string;

/** Few runs print for CI, so each format loads when it is asked for. */
const FORMATS = {
  sarif: async () => (await import('./sarif.ts')).sarif,
  markdown: async () => (await import('./markdown.ts')).markdown,
  github: async () => (await import('./github.ts')).annotations,
} satisfies Record<string, () => Promise<Writer>>;

export type CiFormat = keyof typeof FORMATS;

export const CI_FORMATS = Object.keys(FORMATS) as CiFormat[];

export const loadFormat = (format: CiFormat): Promise<Writer> => FORMATS[format]();
