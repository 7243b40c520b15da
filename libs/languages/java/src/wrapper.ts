import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { readText } from '@oguard/os';

const WRAPPERS = {
  mvn: {
    script: 'mvnw',
    settings: '.mvn/wrapper/maven-wrapper.properties',
    home: process.env.MAVEN_USER_HOME ?? join(homedir(), '.m2'),
  },
  gradle: {
    script: 'gradlew',
    settings: 'gradle/wrapper/gradle-wrapper.properties',
    home: process.env.GRADLE_USER_HOME ?? join(homedir(), '.gradle'),
  },
};

/** The repository's wrapper, unless that would download its distribution. */
export function programFor(tool: keyof typeof WRAPPERS, folder: string): string[] {
  const { script, settings, home } = WRAPPERS[tool];
  const wanted = /^distributionUrl=.*\/([^/]+?)(-bin|-all)?\.zip/m.exec(readText(join(folder, settings)) ?? '')?.[1];
  const dists = join(home, 'wrapper/dists');
  const isThere = wanted && existsSync(dists) && readdirSync(dists).some((name) => name.replace(/-(bin|all)$/, '') === wanted);
  return isThere && existsSync(join(folder, script)) ? ['sh', `./${script}`] : [tool];
}
