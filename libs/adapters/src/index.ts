import type { CheckProvider, Language, RepositoryAdapter } from '@oguard/model';
import { gradle } from './java/gradle-provider.ts';
import { gradleUnits } from './java/gradle.ts';
import { maven } from './java/maven-provider.ts';
import { mavenUnits } from './java/maven.ts';
import { pythonAdapter } from './python/adapter.ts';
import { pytest, pytestCoverage } from './python/pytest.ts';
import { compile, mypy, pyright } from './python/compilers.ts';
import { rustAdapter } from './rust/adapter.ts';
import { cargo } from './rust/cargo.ts';

const javaAdapter: RepositoryAdapter = {
  discover(repository) {
    const units = mavenUnits(repository);
    // Some projects keep both builds. Maven's is the quicker to start.
    const others = gradleUnits(repository);
    return { units: others.some(({ root }) => units.some((unit) => unit.root === root)) ? units : [...units, ...others] };
  },
};

export const ADAPTERS: Record<Language, RepositoryAdapter> = { python: pythonAdapter, rust: rustAdapter, java: javaAdapter };

export const PROVIDERS: Record<string, CheckProvider> = {
  pytest,
  'pytest-cov': pytestCoverage,
  compile,
  mypy,
  pyright,
  cargo,
  maven,
  gradle,
};
export type { CargoSettings } from './rust/metadata.ts';
