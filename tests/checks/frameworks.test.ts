// @module-tag outer
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { frameworks } from '../../tools/checkers.mjs';
import { nodeOf } from '../../tools/nodes.mjs';
import { linkPackage } from '../../tools/scratch.mjs';
import { SteadyRepo } from '../support/in-process.ts';

const LONG = Boolean(process.env.OGUARD_TEST_LONG);
const TOOLCHAINS = LONG ? ['frameworks', 'frameworks-older'] : ['frameworks'];

function project(scripts, files, packages, toolchain = 'frameworks') {
  const repo = SteadyRepo.of({
    '.gitignore': 'node_modules\ndist\n.astro/\n/.svelte-kit\n',
    'package.json': { name: 'app', private: true, type: 'module', scripts },
    ...files,
  });
  for (const name of [...packages, 'typescript']) linkPackage(repo.dir, join(frameworks(toolchain), name));
  // The newest Astro and Angular need a newer Node than the guard does.
  repo.env.PATH = `${dirname(nodeOf(26))}:${repo.env.PATH}`;
  return repo;
}

const blocks = ({ violations }) =>
  violations.filter(({ severity }) => severity === 'block').map(({ rule_id, file, line }) => `${rule_id} ${file}:${line}`);

describe('svelte-check', () => {
  const PAGE = 'src/routes/+page.svelte';
  const kit = (flags, page) =>
    project(
      { check: `svelte-kit sync && svelte-check --tsconfig ./tsconfig.json ${flags}` },
      {
        'svelte.config.js': 'export default {};\n',
        'tsconfig.json': {
          extends: './.svelte-kit/tsconfig.json',
          compilerOptions: { strict: true, skipLibCheck: true, lib: ['es2022'] },
        },
        'src/app.html': '%sveltekit.head%%sveltekit.body%\n',
        'src/routes/+page.ts': 'export const load = () => ({ count: 1 });\n',
        [PAGE]: `<script lang="ts">\n  import type { PageProps } from './$types';\n  let { data }: PageProps = $props();\n</script>\n${page}\n`,
      },
      ['@sveltejs/kit', '@sveltejs/vite-plugin-svelte', 'svelte', 'svelte-check', 'vite'],
    );

  test.runIf(LONG)('checks each side against the types that SvelteKit generates from that side', async () => {
    const repo = kit('', '<p>{data.count}</p>').edit('src/routes/+page.ts', 'count', 'total');
    expect(blocks(await repo.fast())).toEqual([`typecheck.failed ${PAGE}:5`]);
    expect(repo.git('status', '--short').trim()).toBe('M src/routes/+page.ts');
  });

  test.runIf(LONG)('blames a new warning that the script hides and fails on, and not an old one that moved', async () => {
    const repo = kit('--fail-on-warnings --threshold error', '<img src={String(data.count)} />');
    expect(blocks(await repo.edit(PAGE, '<img', '<img src="new" />\n<img').fast())).toEqual([`typecheck.failed ${PAGE}:5`]);
  });

  test.for(TOOLCHAINS)('places an error, in the version of the toolchain %s', async (toolchain) => {
    const files = { 'ui/A.svelte': '<script lang="ts">\n  let n: number = 1;\n</script>\n{n}\n' };
    const repo = project({ check: 'svelte-check --workspace ui --no-tsconfig' }, files, ['svelte', 'svelte-check'], toolchain);
    expect(blocks(await repo.edit('ui/A.svelte', '1', '"1"').fast())).toEqual(['typecheck.failed ui/A.svelte:2']);
  });
});

describe('astro check', () => {
  const PAGE = 'src/pages/index.astro';
  const site = (files = {}, packages = ['astro', '@astrojs/check']) =>
    project(
      { build: 'astro check && astro build' },
      {
        'astro.config.mjs': 'export default {};\n',
        'tsconfig.json': {
          extends: 'astro/tsconfigs/strict',
          compilerOptions: { lib: ['es2022'], types: [] },
          include: ['.astro/types.d.ts', 'src'],
        },
        [PAGE]: '---\nconst count: number = 1;\n---\n<p>{count}</p>\n',
        ...files,
      },
      packages,
    );

  test('is taken out of the build script, and runs in fast mode', async () => {
    const repo = site().edit(PAGE, '{count}', '{count.length}');
    expect(blocks(await repo.fast())).toEqual([`typecheck.failed ${PAGE}:4`]);
    expect(repo.git('status', '--short').trim()).toBe(`M ${PAGE}`);
  });

  test.runIf(LONG)('blames one new error once, though the build stops at it too and an old one moved', async () => {
    const repo = site({ [PAGE]: '---\nconst count: number = "old";\n---\n<p>{count}</p>\n' });
    repo.edit(PAGE, '---\n', '---\n// Moved.\n').edit(PAGE, '{count}', '{count.length}');
    expect(blocks(await repo.final())).toEqual([`typecheck.failed ${PAGE}:5`]);
  });

  test.runIf(LONG)('is unknown without its checker, and installs nothing', async () => {
    const repo = site({}, ['astro']).append(PAGE, '<p>More</p>\n');
    const { complete, violations } = await repo.fast();
    expect(complete).toBe(false);
    expect(violations).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining('@astrojs/check is not installed') }),
    );
    expect(repo.git('status', '--short').trim()).toBe(`M ${PAGE}`);
  });
});

describe.each(TOOLCHAINS)("Angular's compiler from the toolchain %s", (toolchain) => {
  const app = (scripts, field) =>
    project(
      scripts,
      {
        'angular.json': { projects: { app: { architect: { build: { options: { tsConfig: 'tsconfig.app.json' } } } } } },
        'tsconfig.json': {
          compilerOptions: {
            strict: true,
            skipLibCheck: true,
            target: 'es2022',
            lib: ['es2022'],
            module: 'preserve',
            types: [],
          },
          angularCompilerOptions: { strictTemplates: true },
          files: [],
          references: [{ path: './tsconfig.app.json' }],
        },
        'tsconfig.app.json': { extends: './tsconfig.json', include: ['src'] },
        'src/app.ts': `import { Component } from '@angular/core';\n\n@Component({ selector: 'app-root', templateUrl: './app.html' })\nexport class App {\n  ${field};\n}\n`,
        'src/app.html': '<p>{{ count }}</p>\n',
      },
      ['@angular/core', '@angular/compiler', '@angular/compiler-cli'],
      toolchain,
    );

  test('checks an edited template in a project with no script', async () => {
    const repo = app({}, 'count = 1').append('src/app.html', '<app-missing />\n');
    const verdict = await repo.fast();
    expect(blocks(verdict)).toEqual(['typecheck.failed src/app.html:2']);
    expect(verdict.violations[0].message).toMatch(/^NG8001: /);
  });

  test.runIf(LONG)('sees a new error in a template behind an old one in the code, and emits nothing', async () => {
    const repo = app({ typecheck: 'ngc -p tsconfig.app.json' }, 'count: number = "old"').append('src/app.html', '{{ total }}\n');
    expect(blocks(await repo.fast())).toEqual(['typecheck.failed src/app.html:2']);
    expect((await repo.edit('src/app.ts', '"old"', '1').edit('src/app.html', 'total', 'count').fast()).status).not.toBe('block');
    expect(repo.has('src/app.js')).toBe(false);
  });
});
