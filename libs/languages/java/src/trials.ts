// Has Maven or Gradle read the whole build, offline. Neither compiles the project.
import { join } from 'node:path';
import { trialOf, type Provider } from '@oguard/common';
import type { Execution, Trial } from '@oguard/model';
import { INSTALL_GRADLE } from './gradle-provider.ts';
import { CANNOT_RESOLVE } from './junit.ts';
import { INSTALL_MAVEN } from './maven-provider.ts';
import { programFor } from './wrapper.ts';

export const tryMaven: Provider['trial'] = async ({ cwd }, _tests, site) => {
  const words = [...programFor('mvn', join(site.dir, cwd)), ...'-B -q -o -Daether.offline.protocols=file validate'.split(' ')];
  const run = await site.exec(words, { cwd, env: { MAVEN_OPTS: `-XX:TieredStopAtLevel=1 ${process.env.MAVEN_OPTS ?? ''}` } });
  return run.exitCode === 127 ? { outcome: 'missing', names: ['mvn'], nextAction: INSTALL_MAVEN } : offlineTrial('Maven', run);
};

export const tryGradle: Provider['trial'] = async ({ cwd }, _tests, site) => {
  const words = [...programFor('gradle', join(site.dir, cwd)), ...'--offline --no-daemon --console=plain -q help'.split(' ')];
  const run = await site.exec(words, { cwd });
  return run.exitCode === 127
    ? { outcome: 'missing', names: ['gradle'], nextAction: INSTALL_GRADLE }
    : offlineTrial('Gradle', run);
};

function offlineTrial(tool: string, run: Execution): Trial {
  const trial = trialOf(tool, run);
  if (trial.outcome !== 'fails') return trial;
  // Both begin with a heading that says only that something failed.
  const ofGradle = /^\* What went wrong:\s*((?:.+\n)+)/m.exec(trial.output);
  const ofMaven = /^\[(?:FATAL\] |ERROR\] {4,})(.+)/m.exec(trial.output);
  const output = (ofGradle ?? ofMaven)?.[1] ?? trial.output;
  const nextAction = `Run the build once with the network, so that ${tool} fetches what it needs, and with a JDK on the PATH.`;
  return { ...trial, output, ...(CANNOT_RESOLVE.test(trial.output) && { nextAction }) };
}
