import type { Tooling } from '@oguard/common';
import { gradle } from './gradle-provider.ts';
import { gradleUnits } from './gradle.ts';
import { maven } from './maven-provider.ts';
import { mavenUnits } from './maven.ts';
import { tryGradle, tryMaven } from './trials.ts';

export const javaTooling: Tooling = {
  adapter: {
    discover(repository) {
      const units = mavenUnits(repository);
      // Some projects keep both builds. Maven's is the quicker to start.
      const others = gradleUnits(repository);
      return { units: others.some(({ root }) => units.some((unit) => unit.root === root)) ? units : [...units, ...others] };
    },
  },
  providers: { maven: { ...maven, trial: tryMaven }, gradle: { ...gradle, trial: tryGradle } },
};
