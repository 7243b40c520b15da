import { codeOf, foundIn } from '@oguard/shell';
import { judgeDeletion } from '../disk/deletion.ts';
import { firstReason, type Family, type Tool } from './tool.ts';

const CALL = /\b(?<name>rmSync|rmdirSync|unlinkSync|removeSync|rmtree|remove_tree|rm_rf|rm_r|os\.remove|unlink|rm)\s*\(/;
const EXPRESSION = /(?:[^(),;\n]|\((?:[^()]|\([^()]{0,200}\)){0,200}\)){1,200}/;
const DELETION = new RegExp(`${CALL.source}(?<argument>${EXPRESSION.source})`);
const PATH_FUNCTIONS = /require\([^)]*\)\.|\b(?:os\.)?(?:path\.|pathlib\.)?(?:join|resolve|expanduser|Path)(?=\()/g;

/** The path that an expression gives, if it only joins strings, the home or current folder, and a variable set to those. */
function pathOf(expression: string, code: string): string | undefined {
  const name = /^\s*(\w+)\s*$/.exec(expression)?.[1];
  if (name) {
    const value = new RegExp(`\\b${name}\\s*=(${EXPRESSION.source})`).exec(code)?.[1];
    return value === undefined ? undefined : pathOf(value, '');
  }
  const text = expression
    .replace(/(?:\bos\.)?homedir\(\)|Path\.home\(\)|process\.env\.HOME/g, "'~'")
    .replace(/process\.cwd\(\)|os\.getcwd\(\)|__dirname/g, "'.'")
    .replace(PATH_FUNCTIONS, '');
  const strings = /["'`]([^"'`$]+)["'`]/g;
  if (/[^\s(),+/]/.test(text.replace(strings, ''))) return undefined;
  return [...text.matchAll(strings)].map((match) => match[1]).join('/');
}

const inline: Tool = (call, context) => {
  const code = codeOf(call);
  return firstReason(foundIn(code, DELETION), ({ name = '', argument }) => {
    const path = argument && pathOf(argument, code);
    if (!path) return undefined;
    return judgeDeletion([path.replace(/^~/, () => context.place.home)], call, context, {
      recursive: !/unlink|os\.remove/.test(name),
    });
  });
};

export const INTERPRETERS: Family = { 'node bun tsx ts-node python python3 ruby perl': inline };
