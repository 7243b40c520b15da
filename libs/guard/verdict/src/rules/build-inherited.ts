import { clip } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { defineRule, WARNS } from '../rule.ts';
import { placeOf } from '../shared/places.ts';

export const buildInherited = defineRule({
  id: 'build.inherited',
  severity: WARNS,
  meaning: 'A build fails on the baseline too, so it says nothing about the change.',
  on: {
    // A build stops at its first fault, so an old one can hide a new one.
    inheritedBuild({ check, result, inherited }, facts: Facts<'impact'>) {
      const build = result!.failedBuild!;
      const output = inherited[0]!.message.replaceAll('{root}/', '');
      const fault = output.search(/^.*(error\b|fail)/im);
      return {
        identity: build,
        ...placeOf(facts, { check }),
        message: `${build} fails on the baseline too, so it is not known whether this change builds.`,
        evidence: clip(output.slice(fault >= 0 ? fault : -400), 400),
        reproduce: { via: 'check', check, build },
        nextAction: 'This change is not at fault. Tell the user, or mend the build if that is part of the task.',
      };
    },
  },
});
