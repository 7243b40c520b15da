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
    ts.forEachChild(node, visit);
  };
  if (errors.length === 0) visit(consumer);
  return errors;
}
