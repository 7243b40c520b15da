import { languageOf } from '@oguard/model';
import type { Dialect } from './dialect.ts';
import { java } from './java/dialect.ts';
import { python } from './python/dialect.ts';
import { rust } from './rust/dialect.ts';

export const dialectOf = (path: string): Dialect => ({ python, rust, java })[languageOf(path)!];
