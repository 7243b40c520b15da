import { flagList, type Grammar } from '../arguments.ts';

export const ESLINT: Grammar = {
  valued: flagList(
    `-c -f -o --cache-file --cache-location --cache-strategy --concurrency --config --env --ext --fix-type --flag --format
    --global --ignore-path --ignore-pattern --max-warnings --output-file --parser --parser-options --plugin --print-config
    --report-unused-disable-directives-severity --report-unused-inline-configs --resolve-plugins-relative-to --rule --rulesdir
    --stdin-filename --suppress-rule --suppressions-location`,
  ),
  // Its cache does not notice a change in a file that typed rules look at.
  dropped: flagList('-f -o --cache* --color --fix --format --max-warnings --output-file --prune-suppressions --suppress-*'),
};
