import { flagsInAnyCase, type Grammar } from '../arguments.ts';

export const JEST: Grammar = {
  valued: flagsInAnyCase(
    `-c -t -w --cache-directory --changed-since --collect-coverage-from --config --env --filter --global-setup --global-teardown
    --globals --haste --ignore-projects --max-concurrency --max-workers --notify-mode --output-file --preset --prettier-path
    --projects --reporters --resolver --root-dir --roots --runner --seed --select-projects --setup-files --setup-files-after-env
    --shard --snapshot-serializers --test-environment --test-environment-options --test-failure-exit-code --test-match
    --test-name-pattern --test-path-pattern --test-regex --test-results-processor --test-runner --test-sequencer --transform
    --worker-idle-memory-limit`,
    /--coverage-?\w+/,
    /--module[\w-]+/,
    /--[\w-]+(timeout|patterns)/,
  ),
  dropped: flagsInAnyCase(
    `-b -f -o --bail --cache-directory --changed-since --ci --collect-coverage* --no-collect-coverage* --color --colors
    --coverage* --no-coverage* --find-related-tests --json --last-commit --only-changed --only-failures --output-file
    --pass-with-no-tests --reporters --run-tests-by-path --shard --test-path-pattern --test-path-patterns --watch*`,
  ),
};
