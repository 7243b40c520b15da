// The repository's own compiler, inside a process of ours. The arguments are its launcher, then `--`, then the compiler's own.
import { createRequire } from 'node:module';
import type TypeScript from 'typescript';
import { compilerApiOf, spareApiIn } from '../compiler.ts';

const words = process.argv.slice(2);
const path = compilerApiOf(process.cwd(), words.slice(0, words.indexOf('--'))) ?? spareApiIn(process.cwd())!;

export const ts = createRequire(path)(path) as typeof TypeScript;

export const compilerArguments = words.slice(words.indexOf('--') + 1);
