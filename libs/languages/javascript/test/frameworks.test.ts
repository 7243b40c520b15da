import { scriptEnvironment } from '@oguard/os';
import { describe, expect, test } from 'vitest';
import { providerOf } from '../src/checks/providers.ts';
import { readEvidence } from '../src/checks/read.ts';
import { proposeTypechecks } from '../src/checks/typecheck/propose.ts';
import { commandOf, evidenceOf, packageWith } from './builders.ts';

const installed = (...paths: string[]) => Object.fromEntries(paths.map((path) => [`node_modules/${path}`, '']));
const ASTRO = {
  ...installed('.bin/tsc', 'astro/a', '@astrojs/check/a'),
  'astro.config.mjs': '',
  'tsconfig.json': {},
  '.gitignore': '.astro/\r\n',
};
const KIT = {
  ...installed('.bin/tsc', '.bin/svelte-kit', 'svelte-check/a', '@sveltejs/kit/a'),
  'svelte.config.js': '',
  'src/app.html': '',
  'tsconfig.json': {},
};
const NX_ANGULAR = {
  ...installed('.bin/tsc', '.bin/ngc'),
  'tsconfig.json': {
    angularCompilerOptions: {},
    files: [],
    references: [{ path: './tsconfig.app.json' }, { path: './tsconfig.spec.json' }],
  },
  'tsconfig.app.json': { extends: './tsconfig', include: ['src'] },
  'tsconfig.spec.json': { extends: './tsconfig.json', include: ['test'] },
};
const workspace = (...builds) => ({
  ...NX_ANGULAR,
  'angular.json': { projects: Object.fromEntries(builds.map((build, index) => [index, { architect: { build } }])) },
});
const NG_NEW = workspace({ options: { tsConfig: 'tsconfig.app.json' } });
const [NGC, SPECS] = ['ngc --noEmit -p tsconfig.app.json (inferred)', 'tsc --noEmit -p tsconfig.spec.json (inferred)'];

function typechecksOf(scripts, files) {
  const { projects, builds } = packageWith(scripts, files).model;
  return projects[0].commands
    .filter(({ kind }) => kind === 'typecheck')
    .map(({ needs, line, inferred, editsFiles }) =>
      [...needs.map((id) => `${builds[id].line},`), line, inferred ? '(inferred)' : [], editsFiles ? '(in a copy)' : []]
        .flat()
        .join(' '),
    );
}

describe('discovery', () => {
  test.for([
    [
      "SvelteKit's script",
      { check: 'svelte-kit sync && svelte-check --tsconfig ./a.json' },
      KIT,
      ['svelte-kit sync, svelte-check --tsconfig ./a.json'],
    ],
    ['SvelteKit with no script', {}, KIT, ['svelte-kit sync, svelte-check (inferred)']],
    ['SvelteKit with a script for tsc', { typecheck: 'tsc' }, KIT, ['tsc']],
    [
      "Astro's build",
      { build: 'astro check --minimumFailingSeverity warning && astro build' },
      ASTRO,
      ['astro check --minimumFailingSeverity warning'],
    ],
    ['the same beside tsc', { typecheck: 'tsc', build: 'astro check && astro build' }, ASTRO, ['tsc', 'astro check']],
    ['the same beside a script for it', { check: 'astro check -w', build: 'astro check && astro build' }, ASTRO, ['astro check']],
    ['a build that first does something else', { build: 'node fetch.js && astro check' }, ASTRO, ['astro check (inferred)']],
    [
      'Astro whose types git does not ignore',
      { check: 'astro check' },
      { ...ASTRO, '.gitignore': '' },
      ['astro check (in a copy)'],
    ],
    ['Astro with no checker', { build: 'astro build' }, { ...installed('astro/a'), 'astro.config.mjs': '' }, []],
    ['`ng new`', { build: 'ng build' }, NG_NEW, [NGC, SPECS]],
    ['an Angular project of Nx', {}, NX_ANGULAR, [NGC, SPECS]],
    ['Angular with a script for tsc', { typecheck: 'tsc -b' }, NX_ANGULAR, ['tsc -b --force', NGC]],
    ['Angular with a script for ngc', { typecheck: 'ngc -p tsconfig.app.json' }, NG_NEW, ['ngc -p tsconfig.app.json']],
    [
      "a library's default configuration, and an app that is compiled in the browser",
      { typecheck: 'tsc' },
      {
        ...workspace(
          { configurations: { production: { tsConfig: './lib/prod.json' } }, defaultConfiguration: 'production' },
          { options: { tsConfig: 'tsconfig.app.json', aot: false } },
        ),
        'lib/prod.json': {},
      },
      ['tsc', 'ngc --noEmit -p lib/prod.json (inferred)'],
    ],
    [
      'a plain project beside Angular ones',
      {},
      { ...installed('.bin/tsc', '.bin/ngc'), 'tsconfig.json': {} },
      ['tsc --noEmit -p tsconfig.json (inferred)'],
    ],
  ])('%s', ([, scripts, files, expected]) => {
    expect(typechecksOf(scripts, files)).toEqual(expected);
  });

  test('`astro sync` is a generator only where the checker does not sync', () => {
    const generators = (check) =>
      Object.values(packageWith({ check, build: 'astro build' }, ASTRO).model.builds).flatMap(({ generates, line }) =>
        generates ? line : [],
      );
    expect([generators('astro check'), generators('astro check --noSync')]).toEqual([[], ['astro sync']]);
  });
});

test.for([
  [
    'svelte-check --output human --threshold=error --fail-on-warnings --watch',
    'svelte-check --fail-on-warnings --output machine-verbose',
  ],
  ['astro check --yes --root site --minimumSeverity hint', 'astro check --root site --minimumSeverity error'],
  ['npx astro check --minimum-failing-severity=hint', 'astro check --minimum-failing-severity=hint --minimumSeverity hint'],
  ['node --stack-size=9 node_modules/.bin/ngc -p a.json', 'node --stack-size=9 {assets}/ngc-check.mjs {report} -p a.json'],
  ['uvx ruff check . && echo ok', 'uvx ruff check --no-fix --no-fix-only .'],
])('`%s` runs as `%s`', ([script, expected]) => {
  const command = commandOf('typecheck', script);
  expect(providerOf(command).line(command, [])).toBe(expected);
});

test('a script that has ruff format files is not run', () => {
  expect(packageWith({ lint: 'uv run ruff format .' }).model.projects[0]).toMatchObject({
    commands: [],
    refused: [{ reason: 'it edits files' }],
  });
});

test('no script can turn on the telemetry of Astro or Angular', () => {
  expect(scriptEnvironment('/', { NG_CLI_ANALYTICS: 'ci' })).toMatchObject({
    ASTRO_TELEMETRY_DISABLED: '1',
    NG_CLI_ANALYTICS: 'false',
  });
});

test.for([
  ['fast', NG_NEW, 'src/app.html', 'modified', ['ngc']],
  ['fast', NG_NEW, 'src/app.css', 'modified', []],
  ['fast', NG_NEW, 'src/app.css', 'deleted', ['ngc']],
  ['final', NG_NEW, 'README.md', 'modified', []],
  ['fast', ASTRO, 'src/content/blog/one.md', 'modified', ['astro-check']],
  ['fast', ASTRO, 'README.md', 'modified', []],
  ['final', ASTRO, 'posts/one.md', 'modified', ['astro-check']],
])('in %s mode, case %# checks the types for what its tool reads', ([mode, files, path, status, expected]) => {
  const { model, tree } = packageWith({}, files);
  const radius = {
    changes: [{ path, status, project: 'one', role: path.endsWith('.md') ? 'prose' : 'unplaced' }],
    affected: new Set(),
    upgraded: new Map(),
    footprintOfProject: () => ({ files: [], outputs: [], ignored: [] }),
  };
  expect(proposeTypechecks({ mode, model, tree, radius }).proposed.map(({ command }) => command.tool)).toEqual(expected);
});

describe('reading a run', () => {
  function read(script, exitCode, output) {
    const [{ status, failures, obstacle }] = readEvidence(commandOf('typecheck', script), [[]], evidenceOf({ exitCode, output }));
    return {
      status,
      found: failures.map(({ file, line, message }) => `${file}:${line} ${message.split('\n')[0]}`),
      cause: obstacle?.reason,
    };
  }

  const SVELTE = `1798777320882 START "{root}/ui"
1798777322252 {"type":"WARNING","filename":"A.svelte","start":{"line":3,"character":0},"message":"No alt","code":"a11y","source":"svelte"}
1798777322252 {"type":"ERROR","filename":"A.svelte","start":{"line":1,"character":4},"message":"Wrong type.\\n  Why.","code":2322,"source":"ts"}
1798777322252 COMPLETED 9 FILES 1 ERRORS 1 WARNINGS 1 FILES_WITH_PROBLEMS
`;
  const ASTRO_ERRORS = `04:22:04 [types] Generated 233ms
src/a.astro:2:7 - error ts(2322): Wrong type.
  Why.

2 const a: number = "x";
        ~
src/my b.astro:1:9 - error astro: Expected a closing tag.

1 <p>
  ~
`;
  const ASTRO_OUTPUT = `${ASTRO_ERRORS}\nResult (2 files): \n- 2 errors\n`;
  const ASTRO_FOUND = ['src/a.astro:2 TS2322: Wrong type.', 'src/my b.astro:1 astro: Expected a closing tag.'];

  test.for([
    ['svelte-check --workspace ui', SVELTE, ['ui/A.svelte:2 Wrong type.']],
    ['svelte-check --fail-on-warnings', SVELTE.replaceAll('\n1', '\r\n1'), ['A.svelte:4 No alt', 'A.svelte:2 Wrong type.']],
    ['astro check', ASTRO_OUTPUT, ASTRO_FOUND],
    [
      'astro check --minimumFailingSeverity hint',
      'a.astro:2:7 - warning ts(6133): Unused.\n\nResult (1 file): \n- 0 errors\n- 0 warnings\n- 1 hint\n',
      ['a.astro:2 TS6133: Unused.'],
    ],
  ])('`%s` gives the place of each problem that fails it', ([script, output, found]) => {
    expect(read(script, 1, output)).toEqual({ status: 'failed', found, cause: undefined });
  });

  test('warnings that do not fail the command are no failure', () => {
    const output = SVELTE.replace(/.*"ERROR".*\n/, '').replace('1 ERRORS', '0 ERRORS');
    expect(read('svelte-check', 0, output).status).toBe('passed');
  });

  test.for([
    ['svelte-check', 0, '', 'it printed nothing'],
    ['svelte-check', 0, 'svelte-check failed\n', 'it ends in "svelte-check failed"'],
    ['svelte-check', 1, SVELTE.replaceAll('filename', 'path'), 'it counts 1 problem, and 0 could be read'],
    ['astro check', 1, ASTRO_OUTPUT.replace('2 errors', '3 errors'), 'it counts 3 problems, and 2 could be read'],
    [
      'astro check',
      0,
      'To continue, Astro requires the following dependency to be installed: @astrojs/check.\n',
      '@astrojs/check is not installed',
    ],
    ['ngc', 0, '', 'it printed nothing'],
  ])('`%s` with exit status %d and output %# is unknown', ([script, exitCode, output, cause]) => {
    expect(read(script, exitCode, output)).toEqual({ status: 'unknown', found: [], cause: expect.stringContaining(cause) });
  });

  test.for([
    [
      'svelte-check',
      '1798777320882 START "{root}"\n1798777320882 FAILURE "No compiler"\n',
      'undefined:undefined FAILURE "No compiler"',
    ],
    [
      'svelte-check',
      '1 {"type":"ERROR","filename":"tsconfig.json","start":{"line":0},"message":"Cannot read"}\n1 COMPLETED 1 FILES 1 ERRORS 0 WARNINGS\n',
      'tsconfig.json:1 Cannot read',
    ],
    [
      'astro check',
      '04:16:54 [content] Syncing content\n[InvalidContentEntryDataError] No match.\n\n  title: Required\n\n  Hint:\n    See.\n  Location:\n    {root}/src/one.md:0:0\n',
      'src/one.md:1 InvalidContentEntryDataError: No match. title: Required',
    ],
    [
      'ngc',
      'Error: The Angular Compiler requires TypeScript >=6\n',
      'undefined:undefined Error: The Angular Compiler requires TypeScript >=6',
    ],
  ])('`%s` that stops early cannot be excused by the baseline', ([script, output, found]) => {
    expect(read(script, 1, output)).toEqual({
      status: 'failed',
      found: [found],
      cause: expect.stringContaining('stops before it checks'),
    });
  });

  test.for([
    ['build', 'astro check && astro build', ASTRO_OUTPUT, ASTRO_FOUND],
    [
      'build',
      'svelte-check && vite build',
      '{root}/A.svelte:2:5\nError: Wrong type. (ts)\nlet a\n\nsvelte-check found 1 error\n',
      ['A.svelte:2 Wrong type.'],
    ],
    ['typecheck', 'svelte-check $FLAGS', '1 ERROR "A.svelte" 2:5 "No \\"a\\".\\n  Why."\n', ['A.svelte:2 No "a".']],
    [
      'build',
      'ngc -p .',
      'src/a.html:3:1 - error NG8001: Unknown.\n\nsrc/a.ts:1:2 - error TS2304: No name.\n',
      ['src/a.ts:1 TS2304: No name.', 'src/a.html:3 NG8001: Unknown.'],
    ],
    [
      'build',
      'ng build',
      `✘ [ERROR] NG8001: Unknown:\n1. Import it. [plugin angular-compiler]\n\n    {root}/src/a.html:345:17:\n      345 │ <a-b/>\n
  Error occurs in the template.\n\n    {root}/src/a.ts:8:15:\n\n✘ [ERROR] Could not resolve "x"\n\n    src/b.css:1:8:\n`,
      ['src/a.html:345 NG8001: Unknown:', 'src/b.css:1 Could not resolve "x"'],
    ],
    [
      'lint',
      'uvx ruff check',
      'a.py:1:8: F401 [*] `os` imported but unused\nFound 1 error.\n',
      ['a.py:1 F401: `os` imported but unused'],
    ],
  ])('the %s script `%s` runs whole, and its errors have places too', ([name, script, output, found]) => {
    const command = packageWith({ [name]: script }).model.projects[0].commands.find(({ kind }) => kind === name);
    const [{ failures }] = readEvidence(command, [[]], evidenceOf({ exitCode: 1, output }));
    expect(failures.map(({ file, line, message }) => `${file}:${line} ${message.split('\n')[0]}`)).toEqual(found);
  });
});
