// Whether two versions of a file differ only in function bodies, in a way that cannot reach beyond those.
import { bodiesOf, changedBodies, type Body, type Route } from '../syntax/bodies.ts';
import { children, dottedName, isComponent, isParsed, parseFile, walk, type Node, type Parsed } from '../syntax/parse.ts';
import { lineOf, overlaps } from './spans.ts';

/** Compilers and runners act on these wherever they stand: they hoist mocks, resolve imports and list CommonJS exports. */
const ACTS_UNENTERED = /\b(import|require|exports|eval|vi|vitest|jest|new\s+(Shared)?Worker)\b|@jsx|@flow|source(Mapping)?URL/;
const TYPE_ONLY = /^(ImportDeclaration|TS(Type(?!Assertion)\w+|Interface\w+))$/;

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
  const [used, properties] = [new Set<string>(), new Set<unknown>()];
  walk(result.program, (node) => {
    if (!node.computed && !node.shorthand) properties.add(node.property ?? node.key);
    if (node.type.endsWith('Identifier') && !properties.has(node) && imported.has(dottedName(node))) used.add(dottedName(node));
    if (/^JSX(Element|Fragment)$/.test(node.type)) used.add('<jsx>');
    return !TYPE_ONLY.test(node.type);
  });
  return [...used].toSorted().join();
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
