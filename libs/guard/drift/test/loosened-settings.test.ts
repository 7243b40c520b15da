import { describe } from 'vitest';
import { eachChange } from './observe.ts';

const SOURCE = 'export function half(value: number): number {\n  return value / 2;\n}\n';
const BASE = {
  'package.json': { name: 'app', private: true, type: 'module' },
  'src/half.ts': SOURCE,
  'src/old/legacy.ts': 'export const legacy: number = 1;\n',
};
const LOOSER = ['loosening'];
const edit = (path) => (name, before, after, findings) => [name, { [path]: before }, { [path]: after }, findings];

describe('a comment that silences a tool', () => {
  const above = (comment) => SOURCE.replace('  return', `  ${comment}\n  return`);
  const added = (comment, findings = ['suppression']) => [comment, {}, { 'src/half.ts': above(comment) }, findings];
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
    ['for the whole file', {}, { 'src/half.ts': `// @ts-nocheck\n${SOURCE}` }, ['suppression']],
    edit('src/half.ts')('that gains a rule', above('// eslint-disable-next-line a'), above('// eslint-disable-next-line a, b'), [
      'suppression',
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
    change('turns strict off', strict, config({ strict: false }), LOOSER),
    change('turns a part of strict off', strict, config({ strict: true, strictNullChecks: false }), LOOSER),
    change('drops an extra check', config({ noUnusedLocals: true }), config({}), LOOSER),
    change('turns strict templates off', strict, { ...strict, angularCompilerOptions: { strictTemplates: false } }, LOOSER),
    change('checks nothing', strict, config({ strict: true, noCheck: true }), LOOSER),
    change('excludes a folder', strict, config({ strict: true }, { exclude: ['src/old'] }), LOOSER),
    [
      'stops extending a strict base',
      {
        'tsconfig.base.json': { compilerOptions: { strict: true } },
        'tsconfig.json': config({}, { extends: './tsconfig.base.json' }),
      },
      { 'tsconfig.json': config({}) },
      LOOSER,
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
    change('turns a rule off', flat(rule('error')), flat(rule('off')), LOOSER),
    change('lowers a rule to a warning', flat(rule([2, 'always'])), flat(rule([1, 'always'])), LOOSER),
    change('drops a rule', flat(rule('error')), flat({ rules: {} }), LOOSER),
    change(
      'turns a rule off for some files',
      flat(rule('error')),
      flat(rule('error'), { files: ['src/old/**'], ...rule('off') }),
      LOOSER,
    ),
    change('ignores a folder', flat(rule('error')), flat({ ignores: ['src/old/**'] }, rule('error')), LOOSER),
    edit('.eslintrc.yml')('does so in YAML', 'rules:\n  eqeqeq: error\n', 'rules:\n  eqeqeq: "off"\n', LOOSER),
    edit('biome.json')('turns Biome off', { linter: { enabled: true } }, { linter: { enabled: false } }, LOOSER),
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
    change('is lowered', vitest({ lines: 90 }), vitest({ lines: 60 }), LOOSER),
    change('is removed', vitest({ lines: 90, branches: 80 }), vitest({ lines: 90 }), LOOSER),
    edit('package.json')('is lowered in the manifest', jest(90), jest(10), LOOSER),
    change('is raised', vitest({ lines: 90 }), vitest({ lines: 95 }), []),
  ]);
});

describe('a script', () => {
  const scripts = (given) => ({ ...BASE['package.json'], scripts: given });
  const change = edit('package.json');
  eachChange(BASE, [
    change('hides a failure', scripts({ lint: 'eslint .' }), scripts({ lint: 'eslint . || true' }), LOOSER),
    change(
      'allows more warnings',
      scripts({ lint: 'eslint . --max-warnings 0' }),
      scripts({ lint: 'eslint . --max-warnings 50' }),
      LOOSER,
    ),
    change('gains a cache', scripts({ lint: 'eslint .' }), scripts({ lint: 'eslint . --cache' }), []),
  ]);
});

describe('Python', () => {
  const CODE = 'import os\n\nNOTE = """\n# noqa\n"""\n';
  const code = edit('shop/cart.py');
  const config = (name, after, findings, before = 'select = ["E", "F"]\nignore = ["E501"]') =>
    edit('pyproject.toml')(name, `[tool.ruff.lint]\n${before}\n`, `[tool.ruff.lint]\n${after}\n`, findings);
  eachChange({ 'shop/cart.py': CODE }, [
    ...['# noqa', '# NOQA:F401', '# type: ignore[import]', '# why # noqa: F401'].map((comment) =>
      code(comment, CODE, CODE.replace('os', `os  ${comment}`), ['suppression']),
    ),
    code('a directive for a file with CRLF', CODE, `# ruff: noqa\n${CODE}`.replaceAll('\n', '\r\n'), ['suppression']),
    code('a directive in a string, and prose', CODE, `${CODE}MARK = "# noqa"  # We add no noqa.\n`, []),
    code('a directive that moves', 'import os  # noqa\nA = 1\n', 'A = 2\nimport os  # noqa\n', []),
    config('a rule is ignored', 'select = ["E", "F"]\nignore = ["E501", "F401"]', LOOSER),
    config('a linter is dropped', 'select = ["E", "FBT"]\nignore = ["E501"]', LOOSER),
    config('a rule is ignored in old files', 'select = ["E", "F"]\nper-file-ignores = { "cart.py" = ["F401"] }', LOOSER),
    config('old files are left out', 'select = ["E", "F"]\n[tool.ruff]\nextend-exclude = ["shop"]', LOOSER),
    config('a rule is ignored that may be a default', 'ignore = ["F401"]', ['possible-loosening'], 'preview = false'),
    config(
      'a new linter comes with exceptions',
      'select = ["ALL"]\nignore = ["E501", "D100"]\nper-file-ignores = { "*.py" = ["S101"] }',
      [],
    ),
    config('nothing changes that counts', 'select = ["F", "E"]\nignore = ["E501"]\nexclude = ["build"]', []),
    config('the config does not parse', 'select = [', []),
    [
      'the config moves to its own file',
      { 'pyproject.toml': '[tool.ruff]\nselect = ["F"]\n' },
      { 'pyproject.toml': '', 'ruff.toml': '[lint]\nselect = ["F"]\n' },
      [],
    ],
  ]);
});
