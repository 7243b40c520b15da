// The workflow that docs/ci.md shows. Run as a program, this prints it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './scratch.mjs';

export const WORKFLOW = /^```yaml\n(.*?)^```/ms.exec(readFileSync(join(ROOT, 'docs/ci.md'), 'utf8'))[1];

if (process.argv[1] === import.meta.filename) process.stdout.write(WORKFLOW);
