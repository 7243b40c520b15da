// Syntax colours, as ranges of plain text. Only the highlighter's tokenizer is used, so no markup is ever made from code.
import { baseName } from '@oguard/util';
import bash from 'refractor/bash';
import { refractor } from 'refractor/core';
import css from 'refractor/css';
import go from 'refractor/go';
import java from 'refractor/java';
import json from 'refractor/json';
import markdown from 'refractor/markdown';
import markup from 'refractor/markup';
import python from 'refractor/python';
import rust from 'refractor/rust';
import sql from 'refractor/sql';
import toml from 'refractor/toml';
import tsx from 'refractor/tsx';
import typescript from 'refractor/typescript';
import yaml from 'refractor/yaml';

type Token = string | Token[] | { type: string; alias?: string | string[]; content: Token };

const prism = refractor as unknown as { languages: Record<string, object>; tokenize(text: string, grammar: object): Token[] };

const GRAMMARS: [RegExp, typeof bash][] = [
  [/\.[cm]?ts$/, typescript],
  [/\.([cm]?js|[jt]sx)$/, tsx],
  [/\.(json[c5]?|sarif)$/, json],
  [/\.ya?ml$/, yaml],
  [/\.toml$/, toml],
  [/\.pyi?$/, python],
  [/\.rs$/, rust],
  [/\.java$/, java],
  [/\.go$/, go],
  [/\.(sh|bash|zsh)$/, bash],
  [/\.sql$/, sql],
  [/\.(s?css|less)$/, css],
  [/\.(html?|xml|svg|vue|svelte|astro)$/, markup],
  [/\.mdx?$/, markdown],
];

const COLOURS = new Map(
  Object.entries({
    comment: 'comment prolog doctype blockquote',
    string: 'string char attr-value regex url code-snippet scalar',
    keyword: 'keyword important atrule title list',
    constant: 'number boolean null constant builtin property attr-name key variable datetime',
    function: 'function macro decorator annotation',
    type: 'class-name tag selector table',
    none: 'interpolation script punctuation',
  }).flatMap(([colour, types]) => types.split(' ').map((type) => [type, colour] as const)),
);

/** A grammar may take far more than linear time on a long line. */
const LONGEST_LINE = 500;

export interface Piece {
  text: string;
  colour?: string | undefined;
}

/** The pieces of each line. The lines follow each other in one version of a file, and may begin in its middle. */
export function coloured(path: string, lines: string[]): Piece[][] {
  const syntax = GRAMMARS.find(([ending]) => ending.test(baseName(path).toLowerCase()))?.[1];
  if (!syntax) return lines.map((text) => [{ text }]);
  // A page's own scripts are coloured only if their grammar is there first.
  if (syntax === markup) refractor.register(typescript);
  refractor.register(syntax);
  const text = lines.map((line) => (line.length > LONGEST_LINE ? '' : line)).join('\n');
  const isInComment = syntax !== markdown && syntax !== yaml && /^\s*\*(\s|\/|$)/.test(text);
  const result: Piece[][] = [[]];
  const visit = (token: Token, colour: string | undefined): void => {
    if (Array.isArray(token)) for (const each of token) visit(each, colour);
    else if (typeof token !== 'string') {
      const own = [token.type, token.alias ?? []].flat().find((type) => COLOURS.has(type));
      visit(token.content, own ? COLOURS.get(own) : colour);
    } else
      for (const [index, part] of token.split('\n').entries()) {
        if (index > 0) result.push([]);
        const last = result.at(-1)!.at(-1);
        const shade = colour === 'none' ? undefined : colour;
        if (last && last.colour === shade) last.text += part;
        else if (part) result.at(-1)!.push({ text: part, colour: shade });
      }
  };
  visit(prism.tokenize(`${isInComment ? '/*' : ''}\n${text}`, prism.languages[syntax.displayName]!), undefined);
  // What is shown must be the line itself, whatever the grammar did.
  return lines.map((line, index) => {
    const pieces = result[index + 1];
    return pieces?.map((piece) => piece.text).join('') === line ? pieces : [{ text: line }];
  });
}
