import { runHook } from '../run.ts';

void runHook(process.argv[2] ?? '', process.argv.slice(3));
