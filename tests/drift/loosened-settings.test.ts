import { describe } from 'vitest';
import { eachChange, RUNS_NOTHING } from '../support/cases.ts';

const SOURCE = 'export function half(value: number): number {\n  return value / 2;\n}\n';
const BASE = {
  'package.json': { name: 'app', private: true, type: 'module' },
  'src/half.ts': SOURCE,
  'src/old/legacy.ts': 'export const legacy: number = 1;\n',
  '.oguard/policy.yaml': RUNS_NOTHING,
};
const ASK = ['ask policy.loosened'];
const edit = (path) => (name, before, after, findings) => [name, { [path]: before }, { [path]: after }, findings];

describe('a comment that silences a tool', () => {
  const above = (comment) => SOURCE.replace('  return', `  ${comment}\n  return`);
  const added = (comment, findings = ['warn suppression.added']) => [comment, {}, { 'src/half.ts': above(comment) }, findings];
  eachChange(BASE, [
    added('// @ts-ignore'),
    added('// @ts-expect-error: it is fine'),
    added('// eslint-disable-next-line no-magic-numbers'),
    added('/* eslint no-undef: off */'),
    added('// biome-ignore lint/style: why not'),
    added('// oxlint-disable-next-line'),
    added('/* istanbul ignore next */'),
    added('// We do not use @ts-ignore here.', []),
    added("void '// @ts-ignore';", []),
    ['for the whole file', {}, { 'src/half.ts': `// @ts-nocheck\n${SOURCE}` }, ['warn suppression.added']],
    edit('src/half.ts')('that gains a rule', above('// eslint-disable-next-line a'), above('// eslint-disable-next-line a, b'), [
      'warn suppression.added',
    ]),
    edit('src/half.ts')('that becomes stricter', above('// @ts-ignore'), above('// @ts-expect-error'), []),
    [
      'that moves with its code',
      { 'src/half.ts': above('// @ts-ignore') },
      { 'src/half.ts': 'export {};\n', 'src/old/legacy.ts': above('// @ts-ignore') },
      [],
    ],
    ['in a type test', {}, { 'src/half.test-d.ts': "import { half } from './half';\n// @ts-expect-error\nhalf('1');\n" }, []],
  ]);
});

describe('a tsconfig', () => {
  const config = (compilerOptions, rest = {}) => ({ compilerOptions, include: ['src'], ...rest });
  const strict = config({ strict: true });
  const change = edit('tsconfig.json');
  eachChange(BASE, [
    change('turns strict off', strict, config({ strict: false }), ASK),
    change('turns a part of strict off', strict, config({ strict: true, strictNullChecks: false }), ASK),
    change('drops an extra check', config({ noUnusedLocals: true }), config({}), ASK),
    change('checks nothing', strict, config({ strict: true, noCheck: true }), ASK),
    change('excludes a folder', strict, config({ strict: true }, { exclude: ['src/old'] }), ASK),
    [
      'stops extending a strict base',
      {
        'tsconfig.base.json': { compilerOptions: { strict: true } },
        'tsconfig.json': config({}, { extends: './tsconfig.base.json' }),
      },
      { 'tsconfig.json': config({}) },
      ASK,
    ],
    change('becomes stricter', strict, config({ strict: true, noUnusedLocals: true }), []),
    change('changes its target', strict, config({ strict: true, target: 'es2023' }), []),
    change('excludes build output', strict, config({ strict: true }, { exclude: ['dist'] }), []),
    change('drops what strict implies', config({ strict: true, noImplicitAny: true }), strict, []),
    [
      'moves strict to a base',
      { 'tsconfig.json': strict },
      {
        'tsconfig.base.json': { compilerOptions: { strict: true } },
        'tsconfig.json': config({}, { extends: './tsconfig.base.json' }),
      },
      [],
    ],
  ]);
});

describe('a lint config', () => {
  const flat = (...blocks) => `export default ${JSON.stringify(blocks, null, 2)};\n`;
  const rule = (level) => ({ rules: { eqeqeq: level } });
  const change = edit('eslint.config.js');
  eachChange(BASE, [
    change('turns a rule off', flat(rule('error')), flat(rule('off')), ASK),
    change('lowers a rule to a warning', flat(rule([2, 'always'])), flat(rule([1, 'always'])), ASK),
    change('drops a rule', flat(rule('error')), flat({ rules: {} }), ASK),
    change(
      'turns a rule off for some files',
      flat(rule('error')),
      flat(rule('error'), { files: ['src/old/**'], ...rule('off') }),
      ASK,
    ),
    change('ignores a folder', flat(rule('error')), flat({ ignores: ['src/old/**'] }, rule('error')), ASK),
    edit('.eslintrc.yml')('does so in YAML', 'rules:\n  eqeqeq: error\n', 'rules:\n  eqeqeq: "off"\n', ASK),
    edit('biome.json')('turns Biome off', { linter: { enabled: true } }, { linter: { enabled: false } }, ASK),
    change('raises a rule', flat(rule('warn')), flat(rule('error')), []),
    change('ignores build output', flat(rule('error')), flat({ ignores: ['dist/**'] }, rule('error')), []),
    [
      'moves to another format',
      { '.eslintrc.json': { rules: { eqeqeq: 2, curly: 0 } } },
      { '.eslintrc.json': null, 'eslint.config.js': flat({ rules: { eqeqeq: 'error', curly: 'off' } }) },
      [],
    ],
  ]);
});

describe('a coverage threshold', () => {
  const vitest = (thresholds) => `export default { test: { coverage: { thresholds: ${JSON.stringify(thresholds)} } } };\n`;
  const jest = (lines) => ({ ...BASE['package.json'], jest: { coverageThreshold: { global: { lines } } } });
  const change = edit('vitest.config.js');
  eachChange(BASE, [
    change('is lowered', vitest({ lines: 90 }), vitest({ lines: 60 }), ASK),
    change('is removed', vitest({ lines: 90, branches: 80 }), vitest({ lines: 90 }), ASK),
    edit('package.json')('is lowered in the manifest', jest(90), jest(10), ASK),
    change('is raised', vitest({ lines: 90 }), vitest({ lines: 95 }), []),
  ]);
});

describe('a script', () => {
  const scripts = (given) => ({ ...BASE['package.json'], scripts: given });
  const change = edit('package.json');
  eachChange(BASE, [
    change('hides a failure', scripts({ lint: 'eslint .' }), scripts({ lint: 'eslint . || true' }), ASK),
    change(
      'allows more warnings',
      scripts({ lint: 'eslint . --max-warnings 0' }),
      scripts({ lint: 'eslint . --max-warnings 50' }),
      ASK,
    ),
    change('gains a cache', scripts({ lint: 'eslint .' }), scripts({ lint: 'eslint . --cache' }), []),
  ]);
});
