import { annotationsProvider } from '../../checks/lint/annotations.ts';
import { tryWith, withoutFixing } from '../../trial/place.ts';
import { flagList, splitArguments, type Grammar } from '../arguments.ts';
import type { LinterDescriptor } from '../descriptor.ts';
import { driverOf } from '../driver.ts';

const flags: Grammar = {
  valued: flagList(
    `--colors --config-path --diagnostic-level --files-max-size --log-* --max-diagnostics --only --reporter --reporter-file
    --since --skip --stdin-file-path --vcs-client-kind --vcs-default-branch --vcs-root`,
    // The formatter's options, for all languages or for one.
    /--(\w+-formatter-)?((indent|line|quote|jsx-quote)-\w+|attribute-position|expand|trailing-commas|semicolons)/,
    /--(\w+-formatter-)?(arrow-parentheses|operator-linebreak|prose-wrap|whitespace-sensitivity|self-close-void-elements)/,
  ),
  dropped: flagList('--changed --colors --max-diagnostics --no-errors-on-unmatched --reporter --since --staged'),
  subcommands: /^(check|lint|ci|format)$/,
};

const REPORTING = ['--reporter=github', '--max-diagnostics=none', '--no-errors-on-unmatched'];

export const biome: LinterDescriptor = {
  kind: 'lint',
  script: { programs: ['biome'] },
  tested: { name: 'Biome', package: '@biomejs/biome', majors: [2] },
  driver: driverOf(annotationsProvider(flags, REPORTING, /--error-on-warnings/)),
  trial(place, command) {
    const own = splitArguments(command.args, flags);
    // It reads its config, and then finds nothing to lint in a scratch folder.
    const nothing = ['--no-errors-on-unmatched', place.workDir];
    return tryWith('Biome', place, command, [...own.subcommand, ...withoutFixing(own.flags), ...nothing]);
  },
  executors: {},
  flags,
  settings: /^biome\./,
  alsoLints: /\.(jsonc?|css|graphql)$/,
  mayLintProse: true,
};
