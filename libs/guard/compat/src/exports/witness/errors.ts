import ts from 'typescript';
import { isOptional } from '../relate/kinds.ts';
import { deadEndOf } from '../surface/aliases.ts';
import { isBehindTag, isInternal, isInternalExport } from '../surface/visibility.ts';

/** Why a consumer does not compile. Using what is tagged `@internal` counts, as it would once declarations are stripped. */
export function errorsIn(program: ts.Program, consumer: ts.SourceFile): string[] {
  const diagnostics = [...program.getSyntacticDiagnostics(consumer), ...program.getSemanticDiagnostics(consumer)];
  const errors = diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'));
  const checker = program.getTypeChecker();
  const isHidden = (node: ts.Node): boolean => {
    if (ts.isCallOrNewExpression(node)) {
      const declaration = checker.getResolvedSignature(node)?.declaration;
      return declaration !== undefined && isInternal({ declarations: [declaration] });
    }
    if (ts.isPropertyAssignment(node)) {
      const type = checker.getContextualType(node.parent);
      const member = type && checker.getNonNullableType(type).getProperty(node.name.getText());
      // A required member has to be given, whatever its tag.
      return member !== undefined && isOptional(member) && isInternal(member);
    }
    if (ts.isImportSpecifier(node)) {
      const module = checker.getSymbolAtLocation(node.parent.parent.parent.moduleSpecifier);
      if (module && isBehindTag(module, (node.propertyName ?? node.name).text, checker)) return true;
    }
    const isUse = ts.isImportSpecifier(node) || ts.isPropertyAccessExpression(node) || ts.isQualifiedName(node);
    const symbol = isUse ? checker.getSymbolAtLocation(ts.isQualifiedName(node) ? node.right : node.name) : undefined;
    return symbol !== undefined && isInternalExport(symbol, checker);
  };
  const visit = (node: ts.Node): void => {
    if (isHidden(node)) errors.push(`'${node.getText()}' is tagged as internal.`);
    const end = ts.isImportSpecifier(node) && deadEndOf(checker.getSymbolAtLocation(node.name)!, checker);
    if (end) errors.push(`'${node.getText()}' is re-exported from '${end.text}', which does not have it.`);
    if (ts.isImportSpecifier(node) && lacksDefault(node, checker)) errors.push('The module has no default export.');
    ts.forEachChild(node, visit);
  };
  if (errors.length === 0) visit(consumer);
  return errors;
}

/** The compiler lends a default export to any declaration file, in case that stands for CommonJS. */
function lacksDefault(node: ts.ImportSpecifier, checker: ts.TypeChecker): boolean {
  const module = checker.getSymbolAtLocation(node.parent.parent.parent.moduleSpecifier);
  const file = module?.declarations?.find(ts.isSourceFile);
  if ((node.propertyName ?? node.name).text !== 'default' || !file?.isDeclarationFile) return false;
  return ![ts.InternalSymbolName.Default, ts.InternalSymbolName.ExportEquals].some((name) => module!.exports?.has(name));
}
