// tsc-warm.mjs LAUNCHER... -- TSC-ARGUMENTS: keeps the repository's own compiler, and what it has checked, between edits.
import { serveWarm } from '../../serve-warm.ts';
import { Checker } from '../warm/checker.ts';
import { compilerArguments } from '../warm/typescript.ts';

const checker = new Checker(compilerArguments);
serveWarm((request, cancelled) => checker.run(request, cancelled));
