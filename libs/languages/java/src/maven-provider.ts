import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { changeTimes, notInstalled } from '@oguard/common';
import type { CheckProvider } from '@oguard/model';
import { pathFrom, readText, removeDir, writeAtomically } from '@oguard/os';
import { classesIn, reportOn } from './junit.ts';
import type { JavaSettings } from './module.ts';
import { programFor } from './wrapper.ts';

export const INSTALL_MAVEN = 'Install Maven, or run ./mvnw once.';

const noteIn = (dir: string, root: string): string => join(dir, root, 'target/classes-checked-by-oguard');

/** Maven does not compile a module again for what changed upstream in an earlier run, and javac inlines constants. */
function removeStaleClasses(dir: string, upstream: Record<string, string[]>): void {
  const newest = (path: string): number => changeTimes(join(dir, path)).reduce((most, { changed }) => Math.max(most, changed), 0);
  const times = new Map(
    Object.keys(upstream).map((root) => [root, Math.max(newest(`${root}/src/main`), newest(`${root}/pom.xml`))]),
  );
  for (const [root, inputs] of Object.entries(upstream)) {
    const checked = Number(readText(noteIn(dir, root)) ?? 0);
    const isStale = inputs.some((input) => times.get(input)! >= checked);
    const stale = isStale ? ['classes', 'test-classes'] : newest(`${root}/src/test`) >= checked ? ['test-classes'] : [];
    for (const folder of stale) removeDir(join(dir, root, 'target', folder));
  }
}

export const maven: CheckProvider = {
  async run({ kind, cwd, settings }, files, site) {
    const { root, upstream } = settings as Required<JavaSettings>;
    const [started, reports] = [Date.now(), join(site.dir, root, 'target/surefire-reports')];
    const classes = classesIn(files, site.dir);
    removeStaleClasses(site.dir, upstream);
    removeDir(reports);
    const picked = [...classes.keys()].map((name) => name.replaceAll('.', '/')).flatMap((name) => [name, `${name}$*`]);
    const run = await site.exec(
      [
        ...programFor('mvn', join(site.dir, cwd)),
        ...'-B -o -Daether.offline.protocols=file -Dmaven.test.failure.ignore -DfailIfNoTests=false -am'.split(' '),
        ...(picked.length > 0 ? [`-Dtest=${picked.join(',')}`, '-Dsurefire.failIfNoSpecifiedTests=false'] : []),
        '-pl',
        pathFrom(cwd, root),
        kind === 'test' ? 'test' : 'test-compile',
      ],
      // Maven's own process is too short-lived to gain from the optimising compiler.
      { cwd, env: { MAVEN_OPTS: `-XX:TieredStopAtLevel=1 ${process.env.MAVEN_OPTS ?? ''}` } },
    );
    if (run.exitCode === 127) return notInstalled('mvn', INSTALL_MAVEN);
    for (const module of Object.keys(upstream))
      if (existsSync(join(site.dir, module, 'target'))) writeAtomically(noteIn(site.dir, module), String(started));
    if (kind === 'test' && !existsSync(reports) && run.stdout.includes('Tests are skipped'))
      return {
        problem: {
          reason: `The build skips the tests of ${root}`,
          nextAction: 'Take skipTests or maven.test.skip out of the build.',
        },
      };
    // With failures ignored, a test process that dies leaves only this line.
    const crash =
      /^(?:\[ERROR\] |(?=[\w.]*SurefireBooterForkException))(.*(?:The forked VM terminated|There was an error in the forked process|Error occurred in starting fork).*)/m.exec(
        run.stdout,
      )?.[1];
    // Without a process of their own, a test that calls `System.exit` takes Maven with it.
    if (run.exitCode === 0 && run.stdout.includes('[INFO] Scanning for projects') && !run.stdout.includes('BUILD SUCCESS'))
      return { errors: [{ message: 'A test ended Maven before all had run.' }] };
    // The module is the last to be built, after those that it needs.
    const own = crash ? '' : run.stdout.split(/^\[INFO\] -+< .* >-+$/m).at(-1)!;
    const said = { ran: /^(\[\w+\] )?Tests run: [1-9]/m.test(own), failed: /^\[ERROR\] There are test failures/m.test(own) };
    const report = reportOn({ tool: 'Maven', run, said, reports, root, classes }, site);
    return crash && !report.problem ? { ...report, errors: [{ message: crash }] } : report;
  },
};
