// A counterexample as a test for the repository's own runner, and as an order that runs it again.
import { posix } from 'node:path';
import type { Callable, Counterexample, Replay, ShownDifference, Tool, Value } from '@oguard/model';
import { isTypeScript, unique } from '@oguard/util';
import type { RepeatOrder } from './cell.ts';
import { allIn, argumentsIn, canBeWritten, isTagged } from './values/parts.ts';
import { accessOf, nameOf, Printer, quoted } from './values/print.ts';
import { summaryOf } from './wording.ts';

/** The test file beside which the new test is to stand. */
export interface Neighbour {
  tool: Tool;
  path: string;
  text: string;
}

export function showDifference(replay: Replay, subject: number, found: Counterexample, neighbour: Neighbour): ShownDifference {
  const { steps, difference, testFile } = found;
  const made = argumentsIn(steps)
    .flatMap(allIn)
    .flatMap((each) => (isTagged(each, 'made') ? each.callable : []));
  const callables = Object.fromEntries([subject, ...made].map((id) => [id, replay.callables[id]!]));
  const order: RepeatOrder = { callables, subject, steps, difference, aliases: replay.aliases };
  const { name, address } = callables[subject]!;
  const lines = [
    ...(address.local ? [`// Export ${address.local} from ${address.path} to run this.`] : []),
    ...importsFor(Object.values(callables), neighbour),
    '',
    `${neighbour.tool === 'mocha' && !/^\s*test\(/m.test(neighbour.text) ? 'it' : 'test'}(${quoted(`${name} behaves as it did`)}, ${found.isAsync ? 'async ' : ''}() => {`,
    ...bodyOf(order, found.isAsync, neighbour).map((line) => `  ${line}`),
    '});',
  ];
  return { summary: summaryOf(order), test: lines.join('\n'), beside: testFile, order: JSON.stringify(order) };
}

const hasExpect = ({ tool }: Neighbour): boolean => tool === 'vitest' || tool === 'jest';

function importsFor(callables: Callable[], neighbour: Neighbour): string[] {
  const { tool, path, text } = neighbour;
  const isModule = /^import\s/m.test(text) || !/\brequire\(/.test(text);
  const load = (binding: string, from: string): string =>
    isModule ? `import ${binding} from '${from}';` : `const ${binding} = require('${from}');`;
  const runner = tool === 'vitest' ? 'vitest' : '@jest/globals';
  const ofRunner = hasExpect(neighbour)
    ? [runner].filter((name) => text.includes(name)).map((name) => load('{ expect, test }', name))
    : [load('assert', 'node:assert/strict'), ...(tool === 'mocha' ? [] : [load('{ test }', 'node:test')])];

  // The ending that the neighbour's own imports have.
  const relative = text.match(/(?<=(?:from |require\()['"])\.[^'"]*/g) ?? [];
  const ofCode = callables.map((callable) => {
    const { address } = callable;
    const [, stem, ending] = /^(.*?)(\.\w+)?$/.exec(posix.relative(posix.dirname(path), address.path))!;
    const compiled = (ending ?? '').replace(/tsx?$/, 'js');
    const usual = [ending, compiled].find((each) => relative.some((specifier) => specifier.endsWith(each ?? '')));
    const from = `${stem!.startsWith('.') ? '' : './'}${stem}${usual ?? (isTypeScript(address.path) ? '' : ending)}`;
    const [local] = nameOf(callable).split('.');
    const { exported = local } = address;
    if (exported === '*' || (exported === 'default' && isModule)) return load(local!, from);
    return load(exported === local ? `{ ${local} }` : `{ ${exported}${isModule ? ' as' : ':'} ${local} }`, from);
  });
  return unique([...ofRunner, ...ofCode]);
}

function bodyOf({ callables, subject, steps, difference }: RepeatOrder, isAsync: boolean, neighbour: Neighbour): string[] {
  const { what, step, index, keys, before } = difference;
  const isTyped = isTypeScript(neighbour.path);
  const heard =
    keys.length === 0 && Array.isArray(before) && Array.isArray(before[0]) ? `given.slice(0, ${before[0].length})` : 'given';
  const spy = { index, text: `(...given${isTyped ? ': unknown[]' : ''}) => void calls.push(${heard})` };
  const printer = new Printer(callables, what === 'listener' ? spy : undefined);
  const wait = isAsync ? 'await ' : '';

  const lines = what === 'listener' ? [`const calls${isTyped ? ': unknown[][]' : ''} = [];`] : [];
  const calls = steps.slice(0, what === 'result' ? step + 1 : undefined).map((each, at) => {
    const args = each.args?.map(printer.value);
    if (what === 'argument' && at === step) lines.push(`const input = ${args!.splice(index, 1, 'input')[0]};`);
    return printer.call(subject, at === 0 ? undefined : 'subject', each, args);
  });
  const last = what === 'result' ? calls.pop()! : { argument: 'input', listener: 'calls', state: 'subject' }[what];
  lines.push(...calls.map((call, at) => `${at === 0 && steps.length > 1 ? 'const subject = ' : ''}${wait}${call};`));
  if (isTagged(before, 'thrown')) return [...lines, throwing(last, before, isAsync, neighbour)];

  const part = keys.map(accessOf).join('');
  const whole = what !== 'result' || !isAsync ? last : part ? `(await ${last})` : `await ${last}`;
  const [actual, expected] = comparable(whole + part, before, new Printer(callables));
  return [
    ...lines,
    hasExpect(neighbour) ? `expect(${actual}).toEqual(${expected});` : `assert.deepEqual(${actual}, ${expected});`,
  ];
}

/** Of a value that cannot be written, such as a function, only the kind is asserted. */
function comparable(actual: string, before: Value, printer: Printer): [string, string] {
  if (canBeWritten(before)) return [actual, printer.value(before)];
  const kind = isTagged(before, 'function') ? 'Function' : Array.isArray(before) ? 'Array' : 'Object';
  return [`(${actual}) instanceof ${kind}`, 'true'];
}

function throwing(
  call: string,
  { name, message }: Extract<Value, { is: 'thrown' }>,
  isAsync: boolean,
  neighbour: Neighbour,
): string {
  const fields = name === '' ? '' : `{ name: ${quoted(name)}${message === undefined ? '' : `, message: ${quoted(message)}`} }`;
  const run = `${isAsync ? 'async ' : ''}() => ${call}`;
  if (!hasExpect(neighbour)) return `${isAsync ? 'await assert.rejects' : 'assert.throws'}(${run}${fields && `, ${fields}`});`;
  const matcher = `toThrow(${fields && `expect.objectContaining(${fields})`})`;
  return isAsync ? `await expect(${run}).rejects.${matcher};` : `expect(${run}).${matcher};`;
}
