import { assertionsOf, fieldOf, hasErrors, lineOf, ofKinds, parseSource, worse, type Item } from '@oguard/common';
import type { FileOutline, Hindrance, TestOutline } from '@oguard/model';
import { digest, isTestSide, unique } from '@oguard/util';
import { languageOfFile } from './table.ts';
import { codeOf } from './outline.ts';

const flat = (items: Item[]): Item[] => items.flatMap((item) => [item, ...flat(item.members ?? [])]);

/** The tests that a file declares. Undefined when it does not parse. */
export function outlineOtherTests(file: string, text: string): FileOutline | undefined {
  const language = languageOfFile(file)!;
  const { syntax } = language;
  const root = parseSource(file, text);
  if (hasErrors(root)) return undefined;
  const all = syntax.itemsOf(root);
  const { inline } = language.tests;
  const items = inline && !isTestSide(file) ? all.filter((item) => flat([item]).some(inline.isForTests)) : all;
  const helpers = flat(items).filter(({ isFunction }) => isFunction);
  const tests: TestOutline[] = [];
  const surroundings: FileOutline['surroundings'] = [];

  const visitAll = (siblings: Item[], within: Item[], outer: Hindrance | undefined): void => {
    const definitions = syntax.redefines ? siblings.filter((item) => item.isFunction || item.members) : [];
    const last = new Map(definitions.map((item) => [item.name, item]));
    for (const item of siblings) {
      const later = last.get(item.name) ?? item;
      const hidden =
        later === item ? undefined : { always: true, how: 'hidden by a later one of the same name', line: lineOf(later.node) };
      visit(item, within, worse(outer, hidden));
    }
  };
  const visit = (item: Item, within: Item[], outer: Hindrance | undefined): void => {
    const { node, marks, members = [] } = item;
    const hindrance = (): Hindrance | undefined => worse(outer, syntax.hindranceOf(item, members));
    if (item.members) visitAll(members, [...within, item], hindrance());
    else if (syntax.isTest(item, within)) {
      const texts = (kinds: string[]): Set<string> =>
        new Set([fieldOf(node, 'body') ?? node, ...marks].flatMap((part) => ofKinds(part, ...kinds).map((each) => each.text())));
      const code = codeOf(fieldOf(node, 'body') ?? node, syntax).replace(/\s+/g, ' ');
      const suites = within.slice(syntax.fileNamesClass ? 1 : 0);
      tests.push({
        file,
        path: [...suites, item].map(({ name }) => name),
        line: lineOf(marks[0] ?? node),
        body: digest(code),
        hindrance: hindrance(),
        focusedAt: undefined,
        cases: syntax.casesOf(item),
        assertions: assertionsOf(item, syntax, helpers),
        names: texts(syntax.identifiers),
        values: texts(syntax.literals),
        tables: marks.map((mark) => digest(mark.text())),
      });
    } else
      surroundings.push({
        digest: digest(
          marks.map((mark) => mark.text()),
          codeOf(node, syntax),
        ),
        acts: marks.length > 0 || !(item.isFunction || /^(import|from|use)\s/.test(node.text())),
      });
  };
  visitAll(items, [], syntax.hindranceOf(undefined, all));
  // These languages reach a name in many ways, so each that a test uses counts as imported.
  const imports = unique(tests.flatMap(({ names }) => [...names])).map((name): [string, string, string] => [name, '', name]);
  return { tests, surroundings, imports };
}
