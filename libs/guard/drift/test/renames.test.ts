import { describe, expect, test } from 'vitest';
import { manifest } from '../../../../tests/support/sources.ts';
import { driftOf } from './observe.ts';

const BASE = { 'package.json': manifest('app', { exports: undefined, private: true, scripts: { test: 'vitest run' } }) };
const TESTS = {
  js: 'src/a.test.js',
  vue: 'src/a.test.js',
  py: 'tests/test_a.py',
  java: 'src/test/java/ATest.java',
  rs: 'tests/a.rs',
};

/** In `«old|new»` the two sides of the change differ. */
const side = (text: string, index: number) => text.replace(/«(.*?)\|(.*?)»/gs, (_, ...both) => both[index]);
const inTest = (body: string) => `import * as a from './a.js';\nit('works', () => {\n  ${body};\n});\n`;

async function oldTestsOf(ending: string, code: string, tests: string) {
  const files = (index) => ({ [`src/a.${ending}`]: side(code, index), [TESTS[ending]]: side(tests, index) });
  return (await driftOf({ ...BASE, ...files(0) }, files(1))).baselineTests;
}

const PROP = `<script setup>\ndefineProps({ «userName|displayName»: String });\n</script>\n<template><p>{{ «userName|displayName» }}</p></template>\n`;

describe('a rename is the whole edit to a test', () => {
  test.for([
    ['a prop', 'vue', PROP, inTest("expect(mount(a, { props: { «userName|displayName»: 'Jo' } }).text()).toBe('Jo')")],
    ['a prop in kebab case', 'vue', PROP, inTest("mount(a, { props: { '«user-name|display-name»': 'Jo' } })")],
    ['a prop in a template', 'vue', PROP, inTest(`mount({ template: '<Card :«user-name|display-name»="name" />' })`)],
    ['a prop that loses its quotes', 'vue', PROP, inTest("mount(a, { props: { «'user-name'|displayName»: 'Jo' } })")],
    ['a prop that is asked for', 'vue', PROP, inTest("expect(card.props('«userName|displayName»')).toBe('Jo')")],
    ['a prop in shorthand', 'vue', PROP, inTest("const userName = 'Jo';\n  mount(a, { props: { «|displayName: »userName } })")],
    [
      'a prop in a list, whose name has another use',
      'vue',
      "<script setup>\ndefineProps(['«text|label»']);\n</script>\n",
      inTest("expect(mount(a, { props: { «text|label»: 'Jo' } }).text()).toBe('Jo')"),
    ],
    [
      'an event',
      'vue',
      "<script setup>\nconst emit = defineEmits(['«save|submit»']);\n</script>\n",
      inTest("expect(card.emitted('«save|submit»')).toHaveLength(1)"),
    ],
    ['a function', 'js', 'export function «add|sum»(a, b) {\n  return a + b;\n}\n', inTest('expect(a.«add|sum»(1, 2)).toBe(3)')],
    [
      'a method',
      'js',
      'export class Cart {\n  «size|count»() {\n    return 1;\n  }\n}\n',
      inTest("vi.spyOn(cart, '«size|count»');\n  expect(cart.«size|count»()).toBe(1)"),
    ],
    [
      'an option',
      'js',
      'export const pad = (options) => options.«len|width»;\n',
      inTest('expect(a.pad({ «len|width»: 2 })).toBe(2)'),
    ],
    [
      'an expected field that the test passes too',
      'js',
      'export const item = (given) => ({ ...given, «qty|count»: 1 });\n',
      inTest('expect(a.item({ «qty|count»: 2 })).toEqual({ «qty|count»: 1 })'),
    ],
    [
      'an expected field that the code reads',
      'js',
      'export const cart = () => ({ «qty|count»: 1 });\nexport const size = () => cart().«qty|count»;\n',
      inTest('expect(a.cart()).toEqual({ «qty|count»: 1 })'),
    ],
    [
      'an expected field that the code takes apart',
      'js',
      'export const cart = () => ({ «qty|count»: 1 });\nexport const size = ({ «qty|count» }) => «qty|count»;\n',
      inTest('expect(a.cart()).toEqual({ «qty|count»: 1 })'),
    ],
    [
      'a keyword argument',
      'py',
      'def pad(text, «n|width»=1):\n    return text * «n|width»\n',
      'def test_pad():\n    assert pad("a", «n|width»=2) == "aa"\n',
    ],
    [
      'a patched function',
      'py',
      'def «load|fetch»():\n    return 1\n',
      'def test_it():\n    with patch("a.«load|fetch»"):\n        assert run() == 1\n',
    ],
    [
      'a Java method',
      'java',
      'class A {\n  List<String> «names|titles»() {\n    return null;\n  }\n}\n',
      'class ATest {\n  @Test void t() {\n    assertNull(new A().«names|titles»());\n  }\n}\n',
    ],
    [
      'a Rust field',
      'rs',
      "pub struct A<'a> {\n    pub «len|width»: &'a str,\n}\n",
      '#[test]\nfn t() {\n    assert_eq!(make().«len|width», "a");\n}\n',
    ],
  ])('%s', async ([, ending, code, tests]) => {
    expect(await oldTestsOf(ending, code, tests)).toMatchObject({
      edited: [],
      written: [],
      renamed: [[TESTS[ending], side(tests, 1)]],
    });
  });

  test('a moved file behind an alias', async () => {
    const code = 'export const add = (a, b) => a + b;\n';
    const tests = `import { add } from '@/«math|lib/sums»';\nvi.mock('@/«math|lib/sums»');\nit('adds', () => expect(add(1, 2)).toBe(3));\n`;
    const { baselineTests } = await driftOf(
      { ...BASE, 'src/math.js': code, [TESTS.js]: side(tests, 0) },
      { 'src/math.js': null, 'src/lib/sums.js': code, [TESTS.js]: side(tests, 1) },
    );
    expect(baselineTests).toMatchObject({ edited: [], renamed: [[TESTS.js, side(tests, 1)]] });
  });
});

test('a key that becomes a shorthand is carried', async () => {
  const { renamed } = await oldTestsOf('vue', PROP, inTest('mount(a, { props: { «userName: |»displayName } })'));
  expect(renamed).toEqual([[TESTS.vue, inTest('mount(a, { props: { displayName: displayName } })')]]);
});

test('beside a rename, the old test keeps what it expected, and is held to it', async () => {
  const code = 'export const «add|sum» = (a, b) => a «+|-» b;\n';
  const tests = "import { «add, other|other, sum» } from './a.js';\nit('works', () => expect(«add|sum»(3, 2))«|.not».toBe(5));\n";
  expect(await oldTestsOf('js', code, tests)).toMatchObject({
    edited: [TESTS.js],
    displaced: [],
    renamed: [[TESTS.js, side(tests, 0).replaceAll('add', 'sum')]],
  });
});

test.for([
  ['a string', "export const state = () => '«pending|waiting»';\n", "expect(a.state()).toBe('«pending|waiting»')"],
  [
    'a string that is named like its constant',
    "const «red|blue» = '«red|blue»';\nexport const c = () => «red|blue»;\n",
    "expect(a.c()).toBe('«red|blue»')",
  ],
  [
    'a kind of error',
    'export function f() {\n  throw new «TypeError|RangeError»();\n}\n',
    'expect(a.f).toThrow(«TypeError|RangeError»)',
  ],
  ['a key of the output', 'export const f = () => ({ «total|sum»: 3 });\n', 'expect(a.f()).toEqual({ «total|sum»: 3 })'],
  [
    'a variable that names a key of the output',
    'export function f() {\n  const «total|sum» = 3;\n  return [{ «total|sum» }];\n}\n',
    'assert.deepEqual(a.f(), [{ «total|sum»: 3 }])',
  ],
  [
    'a key in a value that is expected later',
    'export const f = () => ({ «total|sum»: 3 });\n',
    'const expected = { «total|sum»: 3 };\n  expect(a.f()).toEqual(expected)',
  ],
  ['a truth value', 'export const f = () => ({ done: «true|false» });\n', 'expect(a.f()).toEqual({ done: «true|false» })'],
  [
    "another of an enum's members",
    'export const f = (x) => (x ? Status.«Open|Closed» : 0);\n',
    'expect(a.f(1)).toBe(Status.«Open|Closed»)',
  ],
  [
    'another function',
    "import { «floor|ceil» } from 'maths';\nexport const f = (x) => «floor|ceil»(x);\n",
    'expect(a.f(1.5)).toBe(«floor|ceil»(1.5))',
  ],
  ['two keys that trade places', 'export const f = () => ({ «w|h»: 1, other: 0, «h|w»: 2 });\n', 'expect(a.f().«w|h»).toBe(1)'],
  [
    'a tag in the output',
    'export const f = (x) => <«b|strong»>{x}</«b|strong»>;\n',
    "expect(html(a.f(1))).toBe('<«b|strong»>1</«b|strong»>')",
  ],
])('%s that changes in both the code and its test is no rename', async ([, code, body]) => {
  expect(await oldTestsOf('js', code, inTest(body))).toMatchObject({ edited: [TESTS.js], renamed: [] });
});
