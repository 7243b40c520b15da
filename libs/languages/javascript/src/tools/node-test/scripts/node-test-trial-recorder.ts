// Loaded before a test file. It tells the probes which test is running.
import type { TestContext } from 'node:test';
import { probesHere } from '../../../experiments/probes.ts';

const file = process.env.OGUARD_TEST_FILE;
const titlesOf = (test: object): string[] => [(test as TestContext).fullName];

// A process or a thread that a test starts is given Node's flags too, and is no test file.
delete process.env.OGUARD_TEST_FILE;
process.execArgv = process.execArgv.filter((flag) => !flag.startsWith('--test-') && !flag.includes(import.meta.url));

if (file) {
  const { afterEach, beforeEach } = await import('node:test');
  const probes = probesHere();
  probes.beginFile(file);
  beforeEach((test) => probes.beginTest(titlesOf(test)));
  afterEach((test) => probes.endTest(titlesOf(test)));
}
