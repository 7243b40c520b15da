import ts from 'typescript';

export const resolveAlias = (symbol: ts.Symbol, checker: ts.TypeChecker): ts.Symbol =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

/** A name, then each import and re-export on the way to its declaration, as far as they can be followed. */
export function chainOf(symbol: ts.Symbol, checker: ts.TypeChecker): ts.Symbol[] {
  const chain = new Set([symbol]);
  for (const link of chain) {
    const next = link.flags & ts.SymbolFlags.Alias ? checker.getImmediateAliasedSymbol(link) : undefined;
    if (next && !checker.isUnknownSymbol(next)) chain.add(next);
  }
  return [...chain];
}

/** The module that an import or a re-export names. */
export function specifierOf(link: ts.Symbol): ts.StringLiteral | undefined {
  const statement = ts.findAncestor(
    link.declarations?.[0],
    (each) => ts.isImportDeclaration(each) || ts.isExportDeclaration(each),
  );
  return statement?.moduleSpecifier as ts.StringLiteral | undefined;
}

/** For a name from a module that cannot be found: that module and the name that it has there. */
export function originOf(symbol: ts.Symbol, checker: ts.TypeChecker): string {
  const last = chainOf(symbol, checker).at(-1)!;
  const [node, specifier] = [last.declarations?.[0], specifierOf(last)];
  const name =
    node && (ts.isImportSpecifier(node) || ts.isExportSpecifier(node)) ? (node.propertyName ?? node.name).text : 'default';
  return specifier ? `${name} from ${specifier.text}` : symbol.name;
}

/** The relative path at which a re-export leads nowhere. The compiler blames the package for it, and not a consumer. */
export function deadEndOf(symbol: ts.Symbol, checker: ts.TypeChecker): ts.StringLiteral | undefined {
  if (!checker.isUnknownSymbol(resolveAlias(symbol, checker))) return undefined;
  const specifier = specifierOf(chainOf(symbol, checker).at(-1)!);
  return specifier?.text.startsWith('.') && !offersMissingPackage(specifier, checker) ? specifier : undefined;
}

/** Whether a module passes on all of a package that is not installed, and so may have any name. */
function offersMissingPackage(specifier: ts.StringLiteral, checker: ts.TypeChecker): boolean {
  const specifiers = [specifier];
  const seen = new Set<ts.SourceFile>();
  for (const each of specifiers) {
    const file = checker.getSymbolAtLocation(each)?.declarations?.find(ts.isSourceFile);
    if (!file && !each.text.startsWith('.')) return true;
    if (!file || seen.has(file)) continue;
    seen.add(file);
    for (const { exportClause, moduleSpecifier } of file.statements.filter(ts.isExportDeclaration))
      if (!exportClause && moduleSpecifier) specifiers.push(moduleSpecifier as ts.StringLiteral);
  }
  return false;
}
