import { flagList, type Grammar } from '../arguments.ts';

/** Any other filter matches every file whose path holds its text. */
export const isPath = (filter: string): boolean => /^\.{0,2}\//.test(filter);

export const BUN_TEST: Grammar = {
  // Any other flag takes its value only after `=`.
  valued: flagList(
    `-d -l -r -t --conditions --console-depth --coverage-dir --coverage-reporter --define --dns-result-order --drop --env-file
    --environment --extension-order --feature --globals --grep --import --install --jsx-* --loader --main-fields
    --max-concurrency --max-http-header-size --parallel-delay --path-ignore-patterns --port --preload --reporter --reporter-*
    --require --rerun-each --retry --seed --shard --test-name-pattern --timeout --timings --title --tsconfig-override
    --unhandled-rejections --user-agent`,
  ),
  dropped: flagList('--bail --changed --coverage* --dots --inspect* --only-failures --reporter* --shard'),
};
