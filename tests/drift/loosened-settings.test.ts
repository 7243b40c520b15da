// The cases for each tool are in the unit tests of libs/guard/drift.
import { eachChange, RUNS_NOTHING } from '../support/cases.ts';

const app = (lint) => ({ 'package.json': { name: 'app', private: true, type: 'module', scripts: { lint } } });
const ASK = ['ask policy.loosened'];

eachChange({ ...app('eslint .'), 'src/a.ts': 'export const a: number = 1;\n', '.oguard/policy.yaml': RUNS_NOTHING }, [
  [
    'a comment that silences a tool warns',
    {},
    { 'src/a.ts': '// @ts-ignore\nexport const a: number = 1;\n' },
    ['warn suppression.added'],
  ],
  [
    'a looser tsconfig waits for a person',
    { 'tsconfig.json': { compilerOptions: { strict: true } } },
    { 'tsconfig.json': {} },
    ASK,
  ],
  [
    'so does a lint rule that is turned off in YAML',
    { '.eslintrc.yml': 'rules:\n  eqeqeq: error\n' },
    { '.eslintrc.yml': 'rules:\n  eqeqeq: "off"\n' },
    ASK,
  ],
  ['so does a script that hides a failure', {}, app('eslint . || true'), ASK],
]);
