// For cases that need only a test command that passes or fails. A line of shell starts in a twentieth of Node's time.
import { manifest, SINGLE } from './sources.ts';

/** `SINGLE` with more scripts. Its one check of tests, `test:single`, passes after `HARMLESS` and fails after `FAULT`. */
export const testedByShell = (scripts = {}) => ({
  ...SINGLE,
  'package.json': manifest('single', { scripts: { test: 'grep -qF + src/add.js', ...scripts } }),
});

export const SHELL_TESTED = testedByShell();
