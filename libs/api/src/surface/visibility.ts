import ts from 'typescript';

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
export function isInternalExport(symbol: ts.Symbol, checker: ts.TypeChecker): boolean {
  const chain = new Set([symbol]);
  for (const link of chain) {
    const next = link.flags & ts.SymbolFlags.Alias ? checker.getImmediateAliasedSymbol(link) : undefined;
    if (next) chain.add(next);
  }
  return [...chain].some(isInternal);
}

export type Visibility = 'public' | 'protected' | 'private' | 'internal';

export function visibilityOf(member: ts.Symbol): Visibility {
  const declaration = member.valueDeclaration ?? member.declarations?.[0];
  // The combined flags count a JSDoc tag as a modifier, in JavaScript.
  if (member.name.startsWith('#') || hasModifier(declaration, ts.ModifierFlags.Private)) return 'private';
  if (isInternal(member)) return 'internal';
  return hasModifier(declaration, ts.ModifierFlags.Protected) ? 'protected' : 'public';
}
