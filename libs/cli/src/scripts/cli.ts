#!/usr/bin/env node
import { loadBundled } from '@oguard/system';

const isPlainCheck = /^check( --(budget[ =]\d+(\.\d+)?|mode[ =]fast|format[ =]json|fail-on[ =](warn|block)|full))*$/.test(
  process.argv.slice(2).join(' '),
);
const answered = isPlainCheck && !process.stdout.isTTY && (loadBundled('check-again.cjs') as { answer(): boolean }).answer();
if (!answered) loadBundled('cli-main.cjs');
