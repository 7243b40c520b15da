// node api-diff.cjs ROOT BASELINE_TREE NEW_TREE REPORT [BEFORE=]NOW...
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { cachePackage } from '@oguard/os';

async function main(): Promise<void> {
  cachePackage(dirname(createRequire(import.meta.filename).resolve('typescript')));
  const { diffPackages } = await import('../diff-packages.ts');
  process.exitCode = diffPackages(process.argv.slice(2));
}

void main();
