// What Maven's modules and Gradle's have in common.
import { posix } from 'node:path';
import type { UnitCheck } from '@oguard/model';
import { isInside } from '@oguard/util';

export interface JavaSettings {
  /** The module's folder, and for Gradle its path in the build. */
  root: string;
  path?: string;
  /** For Maven: each module that it is built with, and the modules that this one is built with in turn. */
  upstream?: Record<string, string[]>;
}

export const JAVA_SETTING: Pick<UnitCheck, 'versions' | 'variables' | 'serial'> = {
  versions: ['"${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1'],
  variables: ['JAVA_TOOL_OPTIONS', 'MAVEN_ARGS'],
  // Modules build into folders that they share with their dependants' runs.
  serial: true,
};

export const hasSources = (files: string[], root: string): boolean =>
  files.some((path) => path.endsWith('.java') && isInside(path, posix.join(root, 'src')));

/** Undefined where tests in another language are compiled with them, so that they cannot be picked by file. */
export function testSources(files: string[], root: string): string[] | undefined {
  const own = files.filter((path) => isInside(path, posix.join(root, 'src/test')) && !path.includes('/resources/'));
  return own.some((path) => /\.(kt|groovy|scala)$/.test(path))
    ? undefined
    : own.filter((path) => /\/src\/test\/java\/.*(?<!-info)\.java$/.test(`/${path}`));
}
