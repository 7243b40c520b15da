// The table of `--format` values for CI. A new format is one file and one line here.
import type { ErrorDocument } from '@oguard/model';
import { annotations } from './github.ts';
import type { Judged } from './judged.ts';
import { markdown } from './markdown.ts';
import { sarif } from './sarif.ts';

export type { Judged };

export const FORMATS: Record<'sarif' | 'markdown' | 'github', (outcome: Judged | ErrorDocument, version: string) => string> = {
  sarif: (outcome, version) => JSON.stringify(sarif(outcome, version)),
  markdown,
  github: annotations,
};
