import { join } from 'node:path';
import { notInstalled, outputOf } from '@oguard/common';
import type { CheckProvider } from '@oguard/model';
import { removeDir, workDirOf } from '@oguard/os';
import { classesIn, NAME_THE_COMMAND, reportOn } from './junit.ts';
import type { JavaSettings } from './module.ts';
import { programFor } from './wrapper.ts';

export const INSTALL_GRADLE = 'Install Gradle, or run ./gradlew once.';

export const gradle: CheckProvider = {
  async run({ kind, cwd, settings }, files, site) {
    const { root, path } = settings as Required<JavaSettings>;
    const reports = join(site.dir, root, 'build/test-results/test');
    const classes = classesIn(files, site.dir);
    // With its results gone and no build cache, the task cannot be up to date.
    removeDir(reports);
    const run = await site.exec(
      [
        ...programFor('gradle', join(site.dir, cwd)),
        ...'--offline --no-daemon --no-build-cache --console=plain --project-cache-dir'.split(' '),
        join(workDirOf(site.dir), 'cache/gradle', encodeURIComponent(cwd)),
        `${path}:${kind === 'test' ? 'test' : 'testClasses'}`,
        ...[...classes.keys()].flatMap((name) => ['--tests', name, '--tests', `${name}$*`]),
      ],
      { cwd },
    );
    if (run.exitCode === 127) return notInstalled('gradle', INSTALL_GRADLE);
    if (run.stdout.includes(`> Task ${path}:test SKIPPED`))
      return { problem: { reason: `The build skips ${path}:test`, nextAction: 'Enable that task.' } };
    if (/^Cannot locate tasks that match .* not found/m.test(run.stderr))
      return { problem: { reason: `Gradle has no test task at ${path || ':'}`, nextAction: NAME_THE_COMMAND } };
    const onlyHelpers = outputOf(run).includes('No tests found for given includes');
    const said = {
      ran: kind === 'test' && !onlyHelpers && !run.stdout.includes(`> Task ${path}:test NO-SOURCE`),
      failed: outputOf(run).includes('There were failing tests'),
    };
    return reportOn({ tool: 'Gradle', run: onlyHelpers ? { ...run, exitCode: 0 } : run, said, reports, root, classes }, site);
  },
};
