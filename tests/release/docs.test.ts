// The manual names only what exists, and leaves out no page, command or rule.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BUILT_IN_RULES } from '@oguard/verdict';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { ROOT } from '../../tools/scratch.mjs';
import { InProcessRepo } from '../support/in-process.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const DOCS = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' });
const PAGES = ['README.md', ...DOCS.filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];
const tokensOf = (page) => new MarkdownIt().parse(read(page), {}).flatMap((token) => [token, ...(token.children ?? [])]);

const linksOf = (page) =>
  tokensOf(page)
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !/^\w+:/.test(link));

const anchorsOf = (page) =>
  tokensOf(page).flatMap((token, at, all) =>
    token.type === 'heading_open'
      ? all[at + 1].content
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-')
      : [],
  );

/** Every line of code in the manual, with its page. */
const CODE = PAGES.flatMap((page) =>
  tokensOf(page)
    .filter(({ type }) => type === 'fence' || type === 'code_inline')
    .flatMap(({ content }) => content.replaceAll('\\\n', ' ').split('\n'))
    .map((line) => ({ page, line })),
);

test.for([...PAGES, 'CHANGELOG.md'])('the links of %s lead somewhere', (page) => {
  const broken = linksOf(page).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('every page is listed in the README, or in an index that the README lists', () => {
  const pagesIn = (index) => linksOf(index).map((link) => join(dirname(index), link));
  const inReadme = pagesIn('README.md');
  const inIndexes = inReadme.filter((page) => page.endsWith('/README.md')).flatMap(pagesIn);
  expect([...inReadme, ...inIndexes]).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

test('every script and file of this repository that the manual names exists', () => {
  const { scripts } = JSON.parse(read('package.json'));
  const missing = CODE.flatMap(({ page, line }) => [
    // A policy's examples call the scripts of some other repository.
    ...Array.from(line.includes('command:') ? [] : line.matchAll(/\bnpm run ([\w:]+)/g), ([, name]) => [
      page,
      name,
      name in scripts,
    ]),
    ...Array.from(
      line.matchAll(/(?<![\w/.-])(?:libs|fixtures|benchmarks|schemas|tests\/(?:long|cache))\/[\w./-]+/g),
      ([path]) => [page, path, existsSync(join(ROOT, path)) || existsSync(join(ROOT, `${path}.test.ts`))],
    ),
  ]).filter(([, , exists]) => !exists);
  expect(missing).toEqual([]);
});

test('every command and flag that the manual shows is in the help, and every command is in the manual', async () => {
  const repo = new InProcessRepo();
  const help = async (...words) => (await repo.cli(...words, '--help')).stdout;
  const commands = Array.from((await help()).matchAll(/^ {2}([a-z]+) .*? {2}/gm), ([, name]) => name).filter(
    (name) => !/^(help|oguard)$/.test(name),
  );
  const helps = new Map();
  const unknown = [];
  for (const { page, line } of CODE) {
    const [, name, rest] = /^\s*(?:npx (?:--no )?)?oguard (policy \w+|[a-z]+)([^#|>]*)/.exec(line) ?? [];
    if (!name) continue;
    if (!commands.includes(name.split(' ')[0])) unknown.push(`${page}: ${name}`);
    if (!helps.has(name)) helps.set(name, await help(...name.split(' ')));
    for (const flag of rest.match(/--[a-z-]+/g) ?? [])
      if (!helps.get(name).includes(flag)) unknown.push(`${page}: ${name} ${flag}`);
  }
  expect(unknown).toEqual([]);
  expect(helps.size).toBeGreaterThan(15);
  expect(commands.filter((name) => !new RegExp(`\`${name}\\b`).test(read('docs/reference/commands.md')))).toEqual([]);
});

test('every rule is in the table of rules', () => {
  expect([...BUILT_IN_RULES.keys()].filter((id) => !read('docs/reference/rules.md').includes(`\`${id}\``))).toEqual([]);
});
