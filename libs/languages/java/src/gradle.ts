// Gradle's multi-project builds, from the text of their scripts. Asking Gradle would cost seconds at each new file.
import { posix } from 'node:path';
import { foldersWith } from '@oguard/common';
import type { RepositoryView, Unit, UnitCheck } from '@oguard/model';
import { pathFrom } from '@oguard/os';
import { baseName, folderLookup, folderOf, isInside, shellQuote, unique } from '@oguard/util';
import { includedBuilds, projectsIn, withoutComments } from './gradle-settings.ts';
import { hasSources, JAVA_SETTING, testSources, type JavaSettings } from './module.ts';

const plain = (path: string): string => path.toLowerCase().replace(/[-_]/g, '').replace(/^:/, '').replaceAll('.', ':');

export function gradleUnits({ files, read }: RepositoryView): Unit[] {
  const gradleFiles = files.filter((path) => /\.gradle(\.kts)?$/.test(path));
  const scriptsIn = (folder: string): string[] => gradleFiles.filter((path) => folderOf(path) === folder);
  // The settings can give a build script any name, and it can apply its neighbours.
  const script = (folder: string, kind: 'settings' | 'build'): string =>
    scriptsIn(folder)
      .filter((path) => baseName(path).startsWith('settings.gradle') === (kind === 'settings'))
      .map((path) => withoutComments(read(path) ?? ''))
      .join('\n');
  const withSettings = foldersWith(files, /^settings\.gradle(\.kts)?$/);
  const scripted = foldersWith(files, /^build\.gradle(\.kts)?$/);
  const builds = unique([...withSettings, ...scripted.filter((folder) => !withSettings.some((root) => isInside(folder, root)))]);
  const buildOf = folderLookup(builds.map((root) => [root, root]));

  const unitsByBuild = builds
    .filter((build) => !/(^|\/)(buildSrc|build-logic)$/.test(build))
    .map((build): [string, Unit[]] => {
      const settings = script(build, 'settings');
      const declared = projectsIn(settings);
      const paths = new Map([[build, '']]);
      for (const { path, folder, isImplied } of declared.projects)
        if (!isImplied || hasSources(files, posix.join(build, folder))) paths.set(posix.join(build, folder), path);
      // Where the settings compute their list, a folder's path is taken to be its project's.
      if (declared.isComputed)
        for (const folder of scripted.filter(
          (each) => buildOf(each) === build && !paths.has(each) && !/buildSrc|build-logic/.test(each),
        ))
          paths.set(folder, `:${pathFrom(build, folder).replaceAll('/', ':')}`);
      // Android's plugins have other tasks, and need an SDK. As a unit with no check, its changes are known to be untested.
      if ([...paths.keys()].some((root) => /com\.android\.|plugins\.android/.test(script(root, 'build'))))
        return [build, [{ name: build === '.' ? 'root' : baseName(build), root: build, dependencies: [], checks: [] }]];

      const nameOf = (root: string): string =>
        paths.get(root)!.slice(1) ||
        (/rootProject\.name\s*=\s*["']([^"']+)/.exec(settings)?.[1] ?? (root === '.' ? 'root' : baseName(root)));
      const conventions = files
        .filter((path) => buildOf(path) !== undefined && /(^|\/)(buildSrc|build-logic)\/.*\.gradle(\.kts)?$/.test(path))
        .map(read);
      const forAll = /\b(sub|all)projects\b|\bproject\([^)]*\)\s*\{/.test(script(build, 'build')) ? script(build, 'build') : '';
      const needsOf = (root: string): string[] => {
        const text = [script(root, 'build'), forAll, ...conventions].join('\n').replace(/^\s*project\([^)]*\)\s*\{/gm, '');
        const named = Array.from(
          text.matchAll(/\bproject\(\s*(?:path\s*[:=]\s*)?["']([^"'$]+)["']|\bprojects\.([\w.]+)/g),
          (match) => plain(match[1] ?? match[2]!),
        );
        const isComputed = /\bproject\((?!\s*(path\s*[:=]\s*)?["'][^"'$]+["'])/.test(text);
        return [...paths]
          .filter(([other, path]) => other !== root && (named.includes(plain(path)) || (isComputed && path !== '')))
          .map(([other]) => other);
      };
      const program = files.includes(posix.join(build, 'gradlew')) ? './gradlew' : 'gradle';

      const units = Array.from(paths, ([root, path]): Unit => {
        const shared = {
          ...JAVA_SETTING,
          provider: 'gradle',
          cwd: build,
          configFiles: unique([root, build]).flatMap(scriptsIn),
          settings: { root, path } satisfies JavaSettings,
        };
        const isOwnLayout = /\bsrcDirs?\b/.test(script(root, 'build') + forAll);
        const mayHaveTests = files.some((file) => isInside(file, root) && /test|spec/i.test(file.slice(root.length)));
        const tests = isOwnLayout && mayHaveTests ? undefined : testSources(files, root);
        const task = (name: string): string => `${program} ${shellQuote(`${path}:${name}`)}`;
        const check: UnitCheck =
          tests?.length === 0
            ? { ...shared, kind: 'typecheck', line: task('testClasses') }
            : { ...shared, kind: 'test', tests, line: task('test'), focus: `${task('test')} --tests {name}` };
        const isBuilt = hasSources(files, root) || (/\bsrcDirs?\b/.test(script(root, 'build')) && root !== build);
        return { name: nameOf(root), root, dependencies: needsOf(root).map(nameOf), checks: isBuilt ? [check] : [] };
      });
      return [build, units];
    });

  // Any project may use one of an included build, by coordinates that only Gradle could match to it.
  return unitsByBuild.flatMap(([build, units]) => {
    const folders = includedBuilds(script(build, 'settings'))?.map((folder) => posix.join(build, folder).replace(/\/$/, ''));
    const included = unitsByBuild.filter(([other]) => other !== build && (folders?.includes(other) ?? true));
    const names = included.flatMap(([, others]) => others.map(({ name }) => name));
    return units.map((unit) => ({ ...unit, dependencies: unique([...unit.dependencies, ...names]) }));
  });
}
