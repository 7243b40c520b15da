// Parses the source on stdin, and prints the depth of its tree. The parser may crash, and so has this process to itself.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { vendoredDir } from '@oguard/os';
import type * as Oxc from 'oxc-parser';

const { parseSync } = createRequire(import.meta.filename)(vendoredDir('oxc-parser')) as typeof Oxc;
const lang = process.argv[2] as Oxc.ParserOptions['lang'];
let depth = 0;
for (let level: object[] = [parseSync('', readFileSync(0, 'utf8'), { lang }).program]; level.length > 0; depth++)
  level = level.flatMap(
    (holder) => Object.values(holder).filter((inner) => typeof inner === 'object' && inner !== null) as object[],
  );
writeFileSync(1, String(depth));
