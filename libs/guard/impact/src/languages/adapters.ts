import { gradle, gradleUnits, maven, mavenUnits } from '@oguard/java';
import type { CheckProvider, Language, RepositoryAdapter } from '@oguard/model';
import { compile, mypy, pyright, pytest, pytestCoverage, pythonAdapter } from '@oguard/python';
import { cargo, rustAdapter } from '@oguard/rust';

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
export type { CargoSettings } from '@oguard/rust';
