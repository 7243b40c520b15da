import ts from 'typescript';
import { resolveAlias } from './aliases.ts';
import { isBehindTag, isInternalExport } from './visibility.ts';

export interface Export {
  /** `['util', 'clamp']` for a member of an exported namespace. */
  path: string[];
  /** The declaration, past any re-exports. */
  symbol: ts.Symbol;
  /** As it is exported. */
  member: ts.Symbol;
  isValue: boolean;
  isType: boolean;
  internal: boolean;
  /** It is re-exported from a module that cannot be found. */
  unresolved: boolean;
}

/** What one entry point offers. */
export interface Surface {
  module?: ts.Symbol;
  /** What `export =` or `module.exports =` assigns. */
  assigned?: ts.Symbol;
  /** By dotted name. */
  exports: Map<string, Export>;
}

/** A namespace and nothing else, whose exports say all there is to say about it. */
export const isOnlyNamespace = ({ flags }: ts.Symbol): boolean =>
  (flags & ts.SymbolFlags.Module) !== 0 && (flags & (ts.SymbolFlags.Value | ts.SymbolFlags.Type) & ~ts.SymbolFlags.Module) === 0;

export function surfaceOf(checker: ts.TypeChecker, file: ts.SourceFile, specifier: string): Surface {
  // The checker gives no symbol for a CommonJS file, though the binder has made one.
  const module =
    checker.getSymbolAtLocation(file) ??
    (file as { symbol?: ts.Symbol }).symbol ??
    checker.getAmbientModules().find(({ name }) => name.slice(1, -1) === specifier);
  const exports = new Map<string, Export>();
  if (!module) return { exports };
  const assignment = module.exports?.get(ts.InternalSymbolName.ExportEquals);
  const assigned = assignment && resolveAlias(assignment, checker);

  const isScript = /\.[cm]?jsx?$/.test(file.fileName);
  const collect = (container: ts.Symbol, members: ts.Symbol[], above: string[], open: ts.Symbol[]): void => {
    const type = checker.getTypeOfSymbol(container);
    for (const member of members) {
      if (member.flags & ts.SymbolFlags.Prototype || /^(export=|__esModule|__@.*|#.*)$/.test(member.name)) continue;
      const symbol = resolveAlias(member, checker);
      const path = [...above, member.name];
      const unresolved = checker.isUnknownSymbol(symbol);
      const internal = isInternalExport(member, checker) || isBehindTag(container, member.name, checker);
      // A type-only export is no property of the module's object.
      const isValue =
        unresolved ||
        checker.getPropertyOfType(type, member.name) !== undefined ||
        (isScript && (symbol.flags & ts.SymbolFlags.Value) !== 0);
      const isType = (symbol.flags & ts.SymbolFlags.Type) !== 0;

      exports.set(path.join('.'), { path, symbol: unresolved ? member : symbol, member, isValue, isType, internal, unresolved });
      if (symbol.flags & ts.SymbolFlags.Module && !internal && !open.includes(symbol))
        collect(symbol, checker.getExportsOfModule(symbol).filter(isModuleMember), path, [...open, symbol]);
    }
  };
  const assignedType = assigned && checker.getTypeOfSymbol(assigned);
  const isPlainObject = assignedType && assignedType.flags & ts.TypeFlags.Object && !checker.isArrayLikeType(assignedType);

  const properties = isPlainObject && isScript ? checker.getPropertiesOfType(assignedType) : [];
  collect(
    assigned ?? module,
    [...properties, ...checker.getExportsOfModule(module).filter((each) => isScript || isModuleMember(each))],
    [],
    [module],
  );
  return { module, assigned, exports };
}

/** Static members and enum members share a table with a namespace's exports, but are compared as members. */
const isModuleMember = (symbol: ts.Symbol): boolean =>
  !(symbol.flags & ts.SymbolFlags.EnumMember) && !symbol.declarations?.some(ts.isClassElement);
