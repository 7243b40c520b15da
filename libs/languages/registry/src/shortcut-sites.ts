// Lists the places that may be shortcuts in a file of another language. Only their plain forms are known.
import {
  ASKS_FOR_OUTPUT,
  fieldOf,
  hasErrors,
  IS_A_CODE,
  kindOf,
  lineOf,
  nameOf,
  ofKinds,
  parseSource,
  partsOf,
  TIDIES_UP,
  type Constant,
  type Form,
  type ShortcutSigns,
  type ShortcutSites,
  type SyntaxNode,
} from '@oguard/common';
import { languageOfFile } from './table.ts';

const LITERAL = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|(?<![\w.])(-?\d+(?:\.\d+)?)[LfdD]?\b/g;

const textOf = (node: SyntaxNode | null | undefined): string => node?.text().replace(/\s+/g, ' ') ?? '';
const endLineOf = (node: SyntaxNode): number => lineOf(node) + node.text().trimEnd().split('\n').length - 1;
const literalsIn = (text: string): Constant[] =>
  Array.from(text.matchAll(LITERAL), ([, double, single, number]) => double ?? single ?? Number(number));

/** What a block gives, as text: empty if it does nothing, and undefined if it does more than one thing. */
function resultOf(block: SyntaxNode | undefined, { idle }: ShortcutSigns): string | undefined {
  const statements = (kindOf(block) === 'block' ? partsOf(block) : [block]).map(textOf).filter((text) => !idle.test(text));
  return statements.length > 1 ? undefined : (statements[0] ?? '').replace(/^return\b ?|;$/g, '');
}

function constantsOf(result: string | undefined, { constantWords }: ShortcutSigns): Constant[] | undefined {
  const rest = result?.replace(LITERAL, '').replace(constantWords, '');
  return rest !== undefined && /^[\s()[\]{},:]*$/.test(rest) ? literalsIn(result!) : undefined;
}

const parametersOf = (fn: SyntaxNode | undefined): string[] =>
  partsOf(fieldOf(fn, 'parameters')).map(
    (each) => textOf(fieldOf(each, 'name') ?? fieldOf(each, 'pattern') ?? each).split(':')[0]!,
  );

function hollowFunction(fn: SyntaxNode, signs: ShortcutSigns): Form[] {
  const result = fieldOf(fn, 'body') && resultOf(fieldOf(fn, 'body'), signs);
  const [values, parameters] = [constantsOf(result, signs), parametersOf(fn)];
  if (!values && !parameters.includes(result!)) return [];
  const placeholder: Form = { form: 'placeholder', isWholeBody: true };
  const own = parameters.filter((name) => !/\b(self|cls)$/.test(name));
  const isMethod = own.length < parameters.length || /^@Override\b/.test(fn.text());
  return values && result
    ? [placeholder, { form: 'constant-function', values, hasParameters: own.length > 0, isMethod }]
    : [placeholder];
}

function branchForms(branch: SyntaxNode, fn: SyntaxNode | undefined, signs: ShortcutSigns): Form[] {
  const condition = textOf(fieldOf(branch, 'condition')).replace(/^\((.*)\)$/, '$1');
  if (signs.testEnvironment.test(condition)) return [{ form: 'test-environment' }];
  const values = constantsOf(resultOf(fieldOf(branch, 'consequence'), signs), signs);
  if (!fn || !values) return [];
  const [inputs, subjects]: [Constant[], string[]] = [[], []];
  for (const part of condition.split(/ (?:and|&&) /)) {
    const sides = /^(.+?)(?: == |\.equals\()(.+?)\)?$/.exec(part)?.slice(1) ?? [];
    const subject = sides.find((side) => parametersOf(fn).includes(side) && !IS_A_CODE.test(side));
    const literals =
      subject &&
      constantsOf(
        sides.find((side) => side !== subject),
        signs,
      );
    if (!literals) continue;
    inputs.push(...literals);
    subjects.push(subject);
  }
  const rest = textOf(fieldOf(fn, 'body')).replace(/\w+(?: == |\.equals\()|\.equals\(\w+|\b(raise|throw|panic!).*/g, '');
  const isData = subjects.some((subject) => rest.split(/\W+/).includes(subject));
  return inputs.length > 0 ? [{ form: 'special-case', inputs, values, isData }] : [];
}

function formsOf(node: SyntaxNode, fn: SyntaxNode | undefined, signs: ShortcutSigns): Form[] {
  const [kind, text] = [kindOf(node), textOf(node)];
  if (signs.functions.includes(kind)) return hollowFunction(node, signs);
  if (signs.branches.includes(kind)) return branchForms(node, fn, signs);
  if (signs.handlers.includes(kind)) {
    const result = resultOf(partsOf(node).at(-1), signs);
    if (!signs.catchesAll?.test(text) || !constantsOf(result, signs)) return [];
    const tried = fieldOf(node.parent(), 'body');
    return [
      {
        form: 'swallowed-error',
        isExpected: /^false$/i.test(result!) || (partsOf(tried).length === 1 && TIDIES_UP.test(textOf(tried))),
      },
    ];
  }
  const message = signs.notImplemented.exec(text)?.[1];
  if (message !== undefined) {
    const isAbstract = signs.declaresAbstract?.test(textOf(fn)) && !/todo|yet/i.test(message);
    return isAbstract ? [] : [{ form: 'not-implemented', message }];
  }
  if (!signs.output.test(text)) return [];
  const wantsOutput = (around: SyntaxNode): boolean =>
    signs.handlers.includes(kindOf(around)) ||
    (signs.branches.includes(kindOf(around)) && ASKS_FOR_OUTPUT.test(textOf(fieldOf(around, 'condition'))));
  return [{ form: 'output', isExpected: node.ancestors().some(wantsOutput) }];
}

/** Only nodes that hold one of the wanted lines are looked at. */
export function otherShortcutSites(
  path: string,
  text: string,
  isWanted: (line: number, endLine: number) => boolean,
): ShortcutSites {
  const { shortcuts: signs, syntax, tests } = languageOfFile(path)!;
  const root = parseSource(path, text);
  if (hasErrors(root)) return { sites: [], comments: [] };
  const ownTests = tests.inline ? syntax.itemsOf(root).filter(tests.inline.isForTests) : [];
  const isInTest = (line: number): boolean => ownTests.some(({ node }) => lineOf(node) <= line && line <= endLineOf(node));
  const sites = ofKinds(root, ...signs.functions, ...signs.branches, ...signs.handlers, ...signs.calls).flatMap((node) => {
    const line = lineOf(node);
    if (!isWanted(line, endLineOf(node)) || isInTest(line)) return [];
    const fn = [node, ...node.ancestors()].find((each) => signs.functions.includes(kindOf(each)));
    const endLine = endLineOf(fieldOf(node, 'consequence') ?? node);
    const place = {
      line,
      endLine,
      statementLine: signs.handlers.includes(kindOf(node)) ? lineOf(node.parent()!) : line,
      text: node
        .text()
        .split('\n')
        .slice(0, endLine - line + 1)
        .join(' ')
        .replace(/\s+/g, ' '),
      within: fn && { name: nameOf(fn), line: lineOf(fn) },
    };
    return formsOf(node, fn, signs).map((form) => ({ ...place, ...form }));
  });
  return {
    sites,
    comments: ofKinds(root, ...syntax.comments).map((each) => ({
      line: lineOf(each),
      endLine: endLineOf(each),
      text: each.text(),
    })),
  };
}
