import { annotationsProvider } from '../../checks/lint/annotations.ts';
import { tryWith, withoutFixing } from '../../trial/place.ts';
import { flagList, splitArguments, type Grammar } from '../arguments.ts';
import type { LinterDescriptor } from '../descriptor.ts';
import { driverOf } from '../driver.ts';

const flags: Grammar = {
  valued: flagList(
    `-c -f -A -D -W --allow --config --debug --deny --format --ignore-path --ignore-pattern --max-warnings
    --report-unused-disable-directives-severity --threads --tsconfig --warn`,
  ),
  dropped: flagList('-f --format --silent'),
};

export const oxlint: LinterDescriptor = {
  kind: 'lint',
  script: { programs: ['oxlint'] },
  tested: { name: 'oxlint', package: 'oxlint', majors: [1] },
  driver: driverOf(annotationsProvider(flags, ['--format=github'], /--deny-warnings|--max-warnings[= ]0\b/)),
  trial: (place, command) =>
    tryWith('oxlint', place, command, [...withoutFixing(splitArguments(command.args, flags).flags), '--print-config']),
  executors: {},
  flags,
  settings: /oxlint/,
  alsoLints: undefined,
  mayLintProse: false,
};
