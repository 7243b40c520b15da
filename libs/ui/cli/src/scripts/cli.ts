#!/usr/bin/env node
import { enterPlugAndPlay, loadBundled } from '@oguard/os';

enterPlugAndPlay();

const PLAIN_CHECK = /^check( --(budget[ =]\d+(\.\d+)?|mode[ =]fast|format[ =]json|fail-on[ =](warn|block)|full))*$/;
const line = process.argv.slice(2).join(' ');

const answerAgain = (): boolean =>
  PLAIN_CHECK.test(line) && !process.stdout.isTTY && (loadBundled('check-again.cjs') as { answer(): boolean }).answer();

if (process.argv[2] === 'hook' && /^hook [a-z]+( --via nx)?$/.test(line)) {
  // An agent program calls this for every tool call, so it loads no more than `hook.cjs` does.
  process.argv.splice(2, 1);
  process.stdout.on('error', () => {});
  loadBundled('hook-main.cjs');
} else if (!answerAgain()) loadBundled(process.argv[2] === 'self-test' ? 'self-test.cjs' : 'cli-main.cjs');
