import { flagList, type Grammar } from '../arguments.ts';

export const NODE_TEST: Grammar = {
  valued: flagList(
    `-r -C --conditions --disable-proto --disable-warning --dns-result-order --env-file-if-exists --experimental-default-type
    --experimental-loader --experimental-package-map --experimental-test-isolation --experimental-test-tag-filter --import
    --input-type --loader --max-http-header-size --openssl-config --redirect-warnings --require --test-concurrency
    --test-global-setup --test-isolation --test-name-pattern --test-random-seed --test-reporter --test-reporter-destination
    --test-rerun-failures --test-shard --test-skip-pattern --test-timeout --title --tsconfig --unhandled-rejections`,
    /--(allow-fs|test-coverage)-\w+/,
    /--[\w-]+-(dir|file)/,
  ),
  // With `--test-rerun-failures`, a test that passed last time is not run.
  dropped: flagList('--experimental-test-coverage --test-coverage-* --test-reporter* --test-rerun-failures --test-shard'),
};
