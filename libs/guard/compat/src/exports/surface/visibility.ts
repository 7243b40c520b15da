import ts from 'typescript';
import { chainOf } from './aliases.ts';

export const hasModifier = (node: ts.Declaration | undefined, flag: ts.ModifierFlags): boolean =>
  node !== undefined && (ts.getCombinedModifierFlags(node) & flag) !== 0;

/** Whether the comment right above a declaration says `@internal` or `@private`. */
export function isTagged(node: ts.Node): boolean {
  const { text } = node.getSourceFile();
  const comments = ts.getLeadingCommentRanges(text, node.pos) ?? ts.getTrailingCommentRanges(text, node.pos) ?? [];
  const last = comments.findLast(({ pos }) => text.startsWith('/**', pos)) ?? comments.at(-1);
  if (last && /[\s*/]@(internal|private)(?![\w/-])/.test(text.slice(last.pos, last.end))) return true;
  const inStatement =
    ts.isVariableDeclaration(node) ||
    ts.isVariableDeclarationList(node) ||
    ts.isExportSpecifier(node) ||
    ts.isNamedExports(node) ||
    ts.isNamespaceExport(node);
  return inStatement && isTagged(node.parent);
}

/** Tagged as not public. One tagged overload hides only itself, and an implementation is no overload. */
export function isInternal(symbol: Pick<ts.Symbol, 'declarations'>): boolean {
  const all = (symbol.declarations ?? []).filter((node) => !ts.isSourceFile(node));
  if (all.some(ts.isAccessor)) return all.some((node) => ts.isGetAccessor(node) && isTagged(node));
  const overloads = all.filter((node) => !((ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) && node.body));
  return all.length > 0 && (overloads.length > 0 ? overloads : all).every(isTagged);
}

/** An export is hidden by a tag on its declaration, or on any re-export on the way there. */
export const isInternalExport = (symbol: ts.Symbol, checker: ts.TypeChecker): boolean =>
  chainOf(symbol, checker).some(isInternal);

/** A module has this name only through an `export *` that is tagged. */
export function isBehindTag(module: ts.Symbol, name: string, checker: ts.TypeChecker, open: ts.Symbol[] = []): boolean {
  if (module.exports?.has(ts.escapeLeadingUnderscores(name))) return false;
  const ways = (module.exports?.get(ts.InternalSymbolName.ExportStar)?.declarations ?? []).flatMap((star) => {
    const target = checker.getSymbolAtLocation((star as ts.ExportDeclaration).moduleSpecifier!);
    if (!target || !checker.tryGetMemberInModuleExports(name, target) || open.includes(target)) return [];
    return isTagged(star) || isBehindTag(target, name, checker, [...open, module]);
  });
  return ways.length > 0 && ways.every(Boolean);
}

export type Visibility = 'public' | 'protected' | 'private' | 'internal';

export function visibilityOf(member: ts.Symbol): Visibility {
  const declaration = member.valueDeclaration ?? member.declarations?.[0];
  // The combined flags count a JSDoc tag as a modifier, in JavaScript.
  if (member.name.startsWith('#') || hasModifier(declaration, ts.ModifierFlags.Private)) return 'private';
  if (isInternal(member)) return 'internal';
  return hasModifier(declaration, ts.ModifierFlags.Protected) ? 'protected' : 'public';
}
