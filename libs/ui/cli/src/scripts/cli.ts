#!/usr/bin/env node
import { enterPlugAndPlay, loadBundled } from '@oguard/os';

enterPlugAndPlay();

const isPlainCheck = /^check( --(budget[ =]\d+(\.\d+)?|mode[ =]fast|format[ =]json|fail-on[ =](warn|block)|full))*$/.test(
  process.argv.slice(2).join(' '),
);
const answered = isPlainCheck && !process.stdout.isTTY && (loadBundled('check-again.cjs') as { answer(): boolean }).answer();
if (!answered) loadBundled(process.argv[2] === 'self-test' ? 'self-test.cjs' : 'cli-main.cjs');
