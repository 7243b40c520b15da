// Adds a file's new exports to its old text, and leaves the old code as it was.
import { declarationsIn } from './outline.ts';
import { child, children, dottedName, isComponent, parseFile, type Node } from './parse.ts';

/** A statement, or one name of an import or export list, as a statement of its own. */
interface Piece {
  /** The local names that it declares. */
  declares: string[];
  exports: string[];
  text: string;
}

const COMMON_EXPORT = /^(?:module\.)?exports\.([\w$]+)$/;

function piecesOf(path: string, text: string): Piece[] {
  const textOf = ({ start, end }: Node): string => text.slice(start, end);
  return children(parseFile(path, text).result.program as unknown as Node, 'body').flatMap((statement): Piece[] => {
    const source = child(statement, 'source');
    const from = source ? ` from ${textOf(source)}` : '';
    const type = statement.importKind === 'type' || statement.exportKind === 'type' ? 'type ' : '';
    const specifiers = children(statement, 'specifiers');
    if (statement.type === 'ImportDeclaration')
      return specifiers.map((each) => {
        const clause = each.type === 'ImportSpecifier' ? `{ ${textOf(each)} }` : textOf(each);
        return { declares: [dottedName(child(each, 'local'))], exports: [], text: `import ${type}${clause}${from}` };
      });
    if (statement.type === 'ExportAllDeclaration') {
      const name = dottedName(child(statement, 'exported')) || `* from ${dottedName(source)}`;
      return [{ declares: [], exports: [name], text: textOf(statement) }];
    }
    if (specifiers.length > 0)
      return specifiers.map((each) => ({
        declares: [],
        exports: [dottedName(child(each, 'exported'))],
        text: `export ${type}{ ${textOf(each)} }${from}`,
      }));
    const declares = declarationsIn(statement).flatMap(([name, node]) => (name === '(pattern)' ? namesIn(node) : [name]));
    const assigned = declares.flatMap((name) => COMMON_EXPORT.exec(name)?.[1] ?? []);
    return [{ declares, exports: statement.type.startsWith('Export') ? declares : assigned, text: textOf(statement) }];
  });
}

/** The names of `const { a, b: c } = ...`. */
const namesIn = (declarator: Node): string[] =>
  children(child(declarator, 'id'), 'properties').map((each) => dottedName(child(each, 'value')));

/** The old text, then the exports of these names and whatever new they use. Undefined unless all can be added. */
export function withNewExports(path: string, oldText: string, text: string, names: string[]): string | undefined {
  if (isComponent(path)) return undefined;
  const taken = new Set(piecesOf(path, oldText).flatMap(({ declares }) => declares));
  const fresh = piecesOf(path, text).filter(({ declares }) => !declares.some((name) => taken.has(name)));
  if (!names.every((name) => fresh.some(({ exports }) => exports.includes(name)))) return undefined;
  const needed = new Set(fresh.filter(({ exports }) => exports.some((name) => names.includes(name))));
  for (const piece of needed) {
    const words = new Set(piece.text.split(/[^\w$]+/));
    for (const other of fresh) if (other.declares.some((name) => words.has(name))) needed.add(other);
  }
  return [oldText, ...fresh.filter((piece) => needed.has(piece)).map((piece) => `${piece.text};`), ''].join('\n');
}
