import { expect, test } from 'vitest';
import { manifest, SINGLE, WORKSPACE } from '../../../../tests/support/sources.ts';
import { analyse } from '../../impact/test/analyse.ts';
import { Diff } from '../src/diff.ts';
import { isNewlyRequired } from '../src/required.ts';
import { driftOf } from './observe.ts';

const component = (script, template, style) =>
  `<script setup>\n${script}\n</script>\n<template>\n  ${template}\n</template>\n${style && `<style scoped>\n${style}\n</style>\n`}`;
const CARD = component('const n = 1;', '<h1 class="big">{{ n }}</h1>', 'h1 { margin: 0 }');
const view = (attributes, text = 'Hello') => `export const View = ({ on }) => <h1 ${attributes}>${text}</h1>;\n`;
const styled = (css) => `export const Title = styled.h1\`\n  ${css};\n\`;\n`;

test.for([
  ['a style sheet', 'src/a.scss', 'a {}', 'b {}', 'style'],
  ['an image', 'public/logo.svg', '<svg/>', '<svg></svg>', 'style'],
  ['a style block', 'src/Card.vue', CARD, CARD.replace('margin: 0', 'margin: 1rem'), 'style'],
  ['a first style block', 'src/Card.svelte', component('', '<p/>', ''), component('', '<p/>', 'p { margin: 0 }'), 'style'],
  ['a fixed class', 'src/View.jsx', view('className="text-4xl"'), view('className="text-2xl" style={{ margin: 0 }}'), 'style'],
  ['a styled component', 'src/Title.js', styled('margin: 0'), styled('margin: 1rem'), 'style'],
  ['a document', 'docs/a.md', 'One', 'Two', 'prose'],
  ['a comment', 'src/b.js', 'export const b = 1;\n', '// One.\nexport const b = 1;\n', 'prose'],
  ['a comment in a template', 'src/Card.vue', CARD, CARD.replace('<h1', '<!-- Title -->\n  <h1'), 'prose'],
  [
    'a template beside its style',
    'src/Card.vue',
    CARD,
    CARD.replace('{{ n }}', '{{ n + 1 }}').replace(': 0', ': 1rem'),
    undefined,
  ],
  ['a script beside its style', 'src/Card.vue', CARD, CARD.replace('n = 1', 'n = 2').replace(': 0', ': 1rem'), undefined],
  ['a bound class', 'src/Card.vue', CARD, CARD.replace('class="big"', ':class="n > 1"'), undefined],
  ['a computed class', 'src/View.jsx', view("className={on ? 'a' : 'b'}"), view("className={on ? 'b' : 'a'}"), undefined],
  ['the text of a view', 'src/View.jsx', view('className="a"'), view('className="b"', 'Bye'), 'wording'],
  ['the text beside a value', 'src/Card.vue', CARD, CARD.replace('{{ n }}', 'Items: {{ n }}'), 'wording'],
  ['a value in a view', 'src/View.jsx', view('', 'Hello {on}'), view('', 'Hello {!on}'), undefined],
  ['a handler in a view', 'src/View.jsx', view('onClick={() => on(1)}'), view('onClick={() => on(2)}'), undefined],
  ['a text that is emptied', 'src/View.jsx', view('id="a"'), view('id="a"', ''), undefined],
  [
    'markup in a script',
    'src/Card.vue',
    component("x('<b>1</b>');", '<p/>', ''),
    component("x('<b>2</b>');", '<p/>', ''),
    undefined,
  ],
  ['logic in a styled component', 'src/Title.js', styled('top: ${(p) => p.a}'), styled('top: ${(p) => p.b}'), undefined],
  ['code', 'src/b.js', 'export const b = 1;\n', 'export const b = 2;\n', undefined],
])('%s', async ([, path, before, after, why]) => {
  expect((await driftOf({ ...SINGLE, [path]: before }, { [path]: after })).untestable.get(path)).toBe(why);
});

test('code has no runner where neither its project nor one above it has a test command', async () => {
  const placeholder = { test: 'echo "Error: no test specified" && exit 1' };
  const files = { ...WORKSPACE, 'packages/web/package.json': manifest('web', { scripts: placeholder }) };
  const edits = { 'packages/web/src/new.js': 'export const a = 1;\n', 'packages/api/src/new.js': 'export const b = 1;\n' };
  expect([...(await driftOf(files, edits)).untestable]).toEqual([['packages/web/src/new.js', 'no-runner']]);
});

test('a tool is newly required when a setting begins to name it, or a script of that name changes', async () => {
  const { analysis, baseline, dir, trees } = await analyse(
    { ...SINGLE, 'pyproject.toml': '[tool.mypy]\n', 'run.sh': 'true\n' },
    {
      'pyproject.toml': '[tool.mypy]\n[tool.pyright]\n',
      'run.sh': null,
      'src/new.test.js': "import 'vitest';\n",
      'README.md': 'Use jest.',
    },
  );
  const diff = new Diff(analysis, baseline, dir, trees);
  expect(['mypy', 'pyright', './run.sh', 'vitest', 'jest'].filter((name) => isNewlyRequired(diff, name))).toEqual([
    'pyright',
    './run.sh',
  ]);
});
