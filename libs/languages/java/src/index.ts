export { java } from './dialect.ts';
export { gradle } from './gradle-provider.ts';
export { gradleUnits } from './gradle.ts';
export { maven } from './maven-provider.ts';
export { mavenUnits } from './maven.ts';
