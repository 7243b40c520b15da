// Whether anything in a Jest project can give a test inputs that its imports do not show.
import { basename } from 'node:path';

export interface Pipeline {
  transform?: [pattern: string, path: string, options?: Record<string, unknown>][];
  resolver?: string;
  testEnvironment?: string;
  setupFiles?: string[];
  setupFilesAfterEnv?: string[];
}

const nameOf = (path: string): string => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? basename(path);

/** The first such part, in words for people. */
export function unknownPartOf(config: Pipeline, hasBabelConfig: boolean): string | undefined {
  for (const [, path, options = {}] of config.transform ?? []) {
    const name = nameOf(path);
    if (name === 'babel-jest' && (hasBabelConfig || Object.keys(options).length > 0)) return "Babel's configuration";
    const isPlain = name === 'babel-jest' || (name === 'ts-jest' && !options.astTransformers && !options.babelConfig);
    if (!isPlain) return `the transform ${name}`;
  }
  if (config.resolver) return `the resolver ${nameOf(config.resolver)}`;
  const environment = nameOf(config.testEnvironment ?? 'jest-environment-node');
  if (!/^jest-environment-(node|jsdom)$/.test(environment)) return `the environment ${environment}`;
  const setup = [...(config.setupFiles ?? []), ...(config.setupFilesAfterEnv ?? [])].find((path) =>
    path.includes('node_modules/'),
  );
  return setup && `the setup file of ${nameOf(setup)}`;
}
