import type { BuiltInRule, CheckOutcome, FactSet, Failure } from '@oguard/model';
import { clip } from '@oguard/util';
import { placeOf, viaCheck } from './places.ts';

/** A build stops at its first fault, so an old one can hide a new one. */
export const inheritedBuilds: BuiltInRule = (facts) =>
  facts.checkOutcomes.flatMap(({ check, result, inherited, introduced }) => {
    const build = result?.failedBuild;
    if (check.command.kind !== 'build' || !build || !inherited[0] || introduced.length > 0) return [];
    const said = inherited[0].message.replaceAll('{root}/', '');
    const fault = said.search(/^.*(error\b|fail)/im);
    return {
      rule: 'build.inherited',
      basis: 'fact',
      identity: build,
      ...placeOf(facts, { check }),
      message: `${build} fails on the baseline too, so it is not known whether this change builds.`,
      evidence: clip(said.slice(fault >= 0 ? fault : -400), 400),
      ...viaCheck(facts, check, build),
      nextAction: 'This change is not at fault. Tell the user, or mend the build if that is part of the task.',
    };
  });

/** A check's new failures. For a build's own check, without the compiler's errors that a type check of the repository reports. */
export function withoutTypeErrorsTold({ checkOutcomes }: FactSet, { check, introduced }: CheckOutcome): Failure[] {
  if (check.command.kind !== 'build') return introduced;
  const nameOf = ({ file, line, message }: Failure): string => `${file}:${line} ${message}`;
  const typechecks = checkOutcomes.filter(
    ({ check: { command }, baselineFails, doubt }) =>
      command.kind === 'typecheck' && !(command.inferred && (baselineFails || doubt)),
  );
  const told = new Set(typechecks.flatMap((each) => each.introduced.map(nameOf)));
  return introduced.filter((failure) => failure.level !== 'diagnostic' || !told.has(nameOf(failure)));
}
