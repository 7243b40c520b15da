import type { Dialect } from '@oguard/common';
import { java } from '@oguard/java';
import { python } from '@oguard/python';
import { rust } from '@oguard/rust';
import { languageOf } from '@oguard/util';

export const dialectOf = (path: string): Dialect => ({ python, rust, java })[languageOf(path)!];
