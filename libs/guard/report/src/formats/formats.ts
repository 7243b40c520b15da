import type { ErrorDocument } from '@oguard/model';
import { annotations } from './github.ts';
import { markdown } from './markdown.ts';
import type { Judged } from './outcome.ts';
import { sarif } from './sarif.ts';

export type { Judged };

export const FORMATS: Record<'sarif' | 'markdown' | 'github', (outcome: Judged | ErrorDocument, version: string) => string> = {
  sarif: (outcome, version) => JSON.stringify(sarif(outcome, version)),
  markdown,
  github: annotations,
};
