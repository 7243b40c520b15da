import { flagList, type Grammar } from '../arguments.ts';

/** A reporter may write files into the repository. */
export const REPORTING_FLAGS = flagList('-R -O --reporter --reporter-option --reporter-options');

/** Mocha's own flags with no value, and those that it hands on to Node. */
const SWITCHES = flagList(
  `-A -b -c -C -i -p -S -w --allow-uncaught --async-only --bail --check-leaks --color --colors --delay --diff --dry-run --exit
  --fail-hook-affected-tests --fail-zero --forbid-only --forbid-pending --full-trace --growl --inline-diffs --invert --parallel
  --pass-on-failing-test-suite --posix-exit-codes --recursive --sort --watch --no-* --enable-source-maps --experimental-*
  --expose-* --harmony* --inspect* --preserve-symlinks* --throw-deprecation --trace-* --use-* --v8-*`,
);

export const MOCHA: Grammar = {
  // Mocha takes the word after a flag that it does not know for that flag's value.
  valued: new RegExp(`^(?!${SWITCHES.source})`),
  dropped: flagList('--spec --inspect*', REPORTING_FLAGS),
};
