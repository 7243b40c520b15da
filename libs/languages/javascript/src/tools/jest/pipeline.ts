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

export const checksTypes = ({ transform = [] }: Pipeline): boolean =>
  transform.some(([, path, options]) => nameOf(path) === 'ts-jest' && options?.diagnostics !== false);

/** It names Babel's own presets, and no other code. */
const isPlainBabel = (config: string): boolean =>
  config.includes('@babel/preset-') &&
  !/\b(plugins|require|import|extends|overrides)\b/.test(config) &&
  Array.from(config.matchAll(/['"`]([^'"`\n]*)['"`]/g)).every(([, word]) => /^(@babel\/[\w-]+|\w[\w. ]*)$/.test(word!));

/** Whether a transform may do more with a function's body than compile it. `babelConfigs` are texts. */
export function hasUnknownTransform({ transform = [] }: Pipeline, babelConfigs: string[]): boolean {
  return transform.some(([, path, options = {}]) => {
    const name = nameOf(path);
    if (name === 'babel-jest') return Object.keys(options).length > 0 || !babelConfigs.every(isPlainBabel);
    if (name === 'ts-jest') return Boolean(options.astTransformers ?? options.babelConfig);
    return name !== '@swc/jest' || JSON.stringify(options).includes('"plugins"');
  });
}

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
