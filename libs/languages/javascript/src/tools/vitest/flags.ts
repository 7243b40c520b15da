import { flagsInAnyCase, type Grammar } from '../arguments.ts';

/** How the names of nested options with a value end, as `--coverage.reportsDirectory` does. */
const NESTED_ENDINGS = 'provider reporter directory dir timeout limit threshold indicator annotation placeholder';
/** The whole last names of others, such as `--coverage.include`. */
const NESTED_NAMES = `name tsconfig checker seed include exclude json junit extension lines functions branches statements autoUpdate
  ignoreClassMethods processingConcurrency customProviderModule changed providerOptions detailsPanelPosition perFile mode
  maxDepth trace locators hooks setupFiles contextLines interval print warn danger`;

const anyOf = (words: string): string => `(${words.split(/\s+/).join('|')})`;

export const VITEST: Grammar = {
  valued: flagsInAnyCase(
    `-c -p -r -t --attachments-dir --bail --browser --changed --config --config-loader --diff --dir --environment --exclude
    --exec-argv --experimental --fs-module-cache-path --max-concurrency --max-workers --min-workers --mode --output-file --pool
    --project --repeats --reporter --retry --root --segfault-retry --sequence --shard --slow-test-threshold --tags-filter
    --test-name-pattern --vm-memory-limit --workspace`,
    /--\w+-?timeout/,
    /--poolOptions(\.\w+)?/,
    /--(retry|coverage\.watermarks)\.\w+/,
    /--[\w.]+\.(max|min)[a-z]+/,
    new RegExp(String.raw`--[\w.]+\.(\w*${anyOf(NESTED_ENDINGS)}|${anyOf(NESTED_NAMES)})`),
  ),
  dropped: flagsInAnyCase(
    `--api* --bail --changed --clear-cache --coverage* --no-coverage* --inspect* --last-failed --output-file*
    --pass-with-no-tests --reporter --run --shard --since-last-run --watch`,
  ),
  subcommands: /^(run|watch|dev|related)$/,
};
