// What the name of a script or an Nx target says that it is for.
import { wordsOf } from '@oguard/util';

export type Discovered = 'test' | 'typecheck' | 'lint';

/** A `suite` is any set of tests but the project's main one. */
export type Purpose = Discovered | 'suite' | 'build' | 'format';

/** The usual names, likeliest first. */
export const NAMES: Record<Discovered, string[]> = {
  test: ['test', 'test:unit', 'test:lib', 'test:run', 'test:ci', 'test-unit', 'unit', 'tests', 'vitest', 'jest', 'vite:test'],
  typecheck: [
    'typecheck',
    'type-check',
    'test:types',
    'check:types',
    'check-types',
    'types:check',
    'type:check',
    'lint:types',
    'test:typecheck',
    'check:ts',
    'check:type',
    'ts:check',
    'tsc:check',
  ],
  lint: [
    'lint:check',
    'lint:ci',
    'lint',
    'test:eslint',
    'test:lint',
    'check:lint',
    'lint:eslint',
    'lint:js',
    'eslint:lint',
    'eslint',
    'oxlint',
  ],
};

/** Names that may hold any mix of checks. */
export const MIXED = ['test', 'check', 'lint', 'validate', 'verify', 'ci', 'tsc', 'types'];

const LINTS = /^(\w*lint|knip|spell|spellcheck|spelling|cspell|depcheck|attw|sherif|biome)$/;
const CHECKS = /^(checks?|validate|verify)$/;
const TESTS = /^(tests?|e2e|integration|smoke|specs?|cypress|playwright|coverage|cov)$/;

const wordsIn = (name: string): string[] => wordsOf(name.replace(/([a-z])([A-Z])/g, '$1 $2'));

export const nameHas = (name: string, word: RegExp): boolean => wordsIn(name).some((each) => word.test(each));

export function purposeOf(name: string): Purpose | undefined {
  const usual = (['test', 'typecheck', 'lint'] as const).find((kind) => NAMES[kind].includes(name));
  if (usual) return usual;
  const has = (word: RegExp): boolean => nameHas(name, word);
  if (has(/^typechecks?$/) || (has(/^(types?|typings|tsc|typescript)$/) && has(/^(check|lint|test|validate|verify)$/)))
    return 'typecheck';
  if (has(LINTS)) return 'lint';
  if (has(CHECKS) && !has(TESTS)) return 'lint';
  if (has(/^(format|fmt|prettier|fix)$/)) return 'format';
  if (has(/^(build|compile|bundle|gen|generate|codegen|typegen|sync|prepare|clean|setup|seed)$/)) return 'build';
  return has(TESTS) ? 'suite' : undefined;
}

/** It serves a person at a terminal or a git hook, or it is one file's share of an Nx target. It adds no check to the others. */
export const isVariant = (name: string): boolean =>
  name.includes('--') ||
  nameHas(
    name,
    /^(watch|dev|debug|inspect|ui|open|headed|serve|server|start|report|staged|changed|precommit|commit|commitlint|baseline|update|init|install)$/,
  );

export const isNamedAsFixer = (name: string): boolean => nameHas(name, /^(fix|autofix|write|apply)$/);
