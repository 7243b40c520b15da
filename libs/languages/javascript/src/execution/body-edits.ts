// Whether two versions of a file differ only in function bodies, in a way that cannot reach beyond those.
import { bodiesOf, changedBodies, type Body, type Route } from '../syntax/bodies.ts';
import { eachChild, namesInPattern } from '../syntax/names/bindings.ts';
import { child, children, dottedName, isComponent, isParsed, parseFile, type Node, type Parsed } from '../syntax/parse.ts';
import { isErased, TYPE_FIELDS } from '../syntax/views.ts';
import { lineOf, overlaps } from './spans.ts';

/** Compilers and runners act on these wherever they stand: they hoist mocks, resolve imports and list CommonJS exports. */
const ACTS_UNENTERED = /\b(import|require|exports|eval|vi|vitest|jest|new\s+(Shared)?Worker)\b|@jsx|@flow|source(Mapping)?URL/;
/** The fields in which an identifier is only a name, unless it is computed. */
const NAME_FIELDS = new Set(['property', 'key', 'label', 'exported']);

const bodyAt = (top: Body, route: Route): Body => route.reduce((body, index) => body.inner[index]!, top);

function parsed(path: string, text: string): Parsed | undefined {
  const file = isParsed(text) && !isComponent(path) ? parseFile(path, text) : undefined;
  return file?.error ? undefined : file;
}

/** A compiler drops an import that no value uses, and adds one for JSX. So a body can decide which modules load. */
function importsInUse({ result }: Parsed): string {
  const imported = new Set(
    children(result.program as unknown as Node, 'body')
      .filter(({ type }) => type === 'ImportDeclaration' || type === 'TSImportEqualsDeclaration')
      .flatMap((statement) => [statement.id, ...children(statement, 'specifiers').map(({ local }) => local)])
      .map((name) => dottedName(name as Node | undefined)),
  );
  const [counts, locals] = [new Map<string, number>(), new Set<string>()];
  const visit = (node: Node): void => {
    if (node.type === 'ImportDeclaration' || isErased(node)) return;
    const name = node.type.endsWith('Identifier') ? dottedName(node) : '';
    if (imported.has(name) && name !== '') counts.set(name, (counts.get(name) ?? 0) + 1);
    if (/^JSX(Element|Fragment)$/.test(node.type)) counts.set('<jsx>', 1);
    for (const pattern of [child(node, 'id'), child(node, 'param'), ...children(node, 'params')])
      for (const local of namesInPattern(pattern)) locals.add(local);
    eachChild(node, (inner, field) => {
      const isName = (NAME_FIELDS.has(field) && !node.computed) || (node.type === 'JSXAttribute' && field === 'name');
      if (!isName && !TYPE_FIELDS.has(field)) visit(inner);
    });
  };
  visit(result.program as unknown as Node);
  // Where a variable has an import's name, any mention that comes or goes may be the import's only use.
  return Array.from(counts, ([name, count]) => (locals.has(name) ? `${name} ${count}` : name))
    .toSorted()
    .join();
}

/** The edited bodies, as they lie in the old text. Undefined if anything else differs, even a comment. */
export function editedBodies(path: string, before: string, after: string): Body[] | undefined {
  const versions = [before, after].map((text) => {
    const file = parsed(path, text);
    return file && { top: bodiesOf(file, () => true), lines: text.split('\n'), imports: importsInUse(file) };
  });
  const [old, now] = versions;
  if (!old || !now || old.imports !== now.imports) return undefined;
  const routes = changedBodies(old.top, now.top);
  const actsUnentered = (route: Route): boolean =>
    [old, now].some(({ top, lines }) => {
      const { from, to } = bodyAt(top, route);
      return ACTS_UNENTERED.test(lines.slice(lineOf(from), lineOf(to) + 1).join('\n'));
    });
  if (routes.length === 0 || routes.some((route) => route.length === 0 || actsUnentered(route))) return undefined;
  return routes.map((route) => bodyAt(old.top, route));
}

/** That no token of a body ran is not enough, since an empty one may have none. Its function's head must be seen not to have run. */
export const wasNeverEntered = ({ from, to }: Body, ran: string, unentered: string): boolean =>
  !overlaps(ran, from, to) && overlaps(unentered, from, from - 1);
