// Parts of a module that the comparison of exports does not see. Each matters only where it changed.
import type { Obstacle } from '@oguard/model';
import ts from 'typescript';
import type { Side } from '../compiler/side.ts';
import { withoutLayout } from '../surface/sameness.ts';

export function placeOf(side: Side, node: ts.Node, position = node.getStart()): { file: string; line: number } {
  const file = node.getSourceFile();
  return {
    file: side.workspace.own(file.fileName) ?? file.fileName,
    line: file.getLineAndCharacterOfPosition(position).line + 1,
  };
}

export function syntaxErrorIn(side: Side, file: ts.SourceFile, when: 'now' | 'before'): Obstacle | undefined {
  const [error] = (file as { parseDiagnostics?: ts.DiagnosticWithLocation[] }).parseDiagnostics ?? [];
  if (!error) return undefined;
  const place = placeOf(side, file, error.start);
  const message = ts.flattenDiagnosticMessageText(error.messageText, ' ');
  return {
    reason: `${place.file} ${when === 'now' ? 'does not parse' : 'did not parse in the baseline'}, so the exports that depend on it were not compared: ${message}`,
    nextAction: when === 'now' ? 'Mend the syntax error.' : 'Compare with a baseline in which the file parses.',
    ...place,
  };
}

export interface Construct {
  /** `wildcard` and `dynamic` may export any name. */
  kind: 'wildcard' | 'dynamic' | 'augmentation';
  text: string;
  node: ts.Node;
}

/** `export *` from what cannot be found, computed CommonJS exports, and additions to globals or to other modules. */
export function constructsIn(checker: ts.TypeChecker, files: ts.SourceFile[]): Construct[] {
  const found: Construct[] = [];
  const add = (kind: Construct['kind'], node: ts.Node, text = withoutLayout(node.getText())): number =>
    found.push({ kind, text, node });
  const exporting = new Set(files.slice(0, 1));
  for (const file of exporting) {
    for (const statement of file.statements) {
      if (!ts.isExportDeclaration(statement) || statement.exportClause || !statement.moduleSpecifier) continue;
      const target = checker.getSymbolAtLocation(statement.moduleSpecifier)?.declarations?.[0];
      if (!target) add('wildcard', statement);
      else if (ts.isSourceFile(target) && files.includes(target)) exporting.add(target);
    }
    const visit = (node: ts.Node): void => {
      if (isComputedExport(checker, node)) add('dynamic', ts.findAncestor(node, (each) => each.parent === file) ?? node);
      else ts.forEachChild(node, visit);
    };
    if (/\.[cm]?jsx?$/.test(file.fileName) && !ts.isExternalModule(file)) visit(file);
  }
  for (const statement of files.flatMap((file) => [...file.statements]).filter(ts.isModuleDeclaration)) {
    const isAugmentation =
      ts.isExternalModule(statement.getSourceFile()) &&
      (statement.flags & ts.NodeFlags.GlobalAugmentation || ts.isStringLiteral(statement.name));
    if (!isAugmentation || !statement.body || !ts.isModuleBlock(statement.body) || statement.name.text.startsWith('.')) continue;
    for (const inner of statement.body.statements)
      for (const node of ts.isInterfaceDeclaration(inner) ? inner.members : [inner])
        add('augmentation', node, `${statement.name.text}: ${withoutLayout(node.getText())}`);
  }
  return found;
}

/** An `export *` whose file the baseline had is understood: what it exported is gone. */
export function hasLostItsFile({ kind, node, text }: Construct, checker: ts.TypeChecker, baseline: ts.SourceFile[]): boolean {
  const statements = baseline.find(({ fileName }) => fileName === node.getSourceFile().fileName)?.statements ?? [];
  const old = kind === 'wildcard' ? [...statements].find((each) => withoutLayout(each.getText()) === text) : undefined;
  const specifier = (old as ts.ExportDeclaration | undefined)?.moduleSpecifier as ts.StringLiteral | undefined;
  return specifier !== undefined && specifier.text.startsWith('.') && checker.getSymbolAtLocation(specifier) !== undefined;
}

function isComputedExport(checker: ts.TypeChecker, node: ts.Node): boolean {
  const isExports = (each: ts.Node | undefined): boolean =>
    each !== undefined &&
    (ts.isIdentifier(each) || ts.isPropertyAccessExpression(each)) &&
    /^(module\.)?exports$/.test(each.getText());
  if (ts.isElementAccessExpression(node)) return isExports(node.expression) && !ts.isStringLiteralLike(node.argumentExpression);
  if (ts.isCallExpression(node))
    return node.arguments.some(isExports) && !(node.arguments[1] && ts.isStringLiteralLike(node.arguments[1]));
  const isAssigned = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken && isExports(node.left);
  return isAssigned && (checker.getTypeAtLocation(node.right).flags & ts.TypeFlags.Any) !== 0;
}
