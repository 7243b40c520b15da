import { getOrInsert } from '@oguard/util';
import ts from 'typescript';
import { originOf, resolveAlias } from './aliases.ts';
import { isOnlyNamespace } from './exports.ts';
import { isTagged } from './visibility.ts';

/** A declaration's text, less what cannot affect its type, and the declarations that this text names. */
export interface Outline {
  text: string;
  references: ts.Symbol[];
}

export class Outlines {
  private readonly known = new Map<ts.Symbol, Outline>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly isOwn: (node: ts.Node) => boolean,
  ) {}

  of(symbol: ts.Symbol): Outline {
    return getOrInsert(this.known, symbol, () => {
      const outline: Outline = { text: symbol.declarations?.length ? '' : symbol.name, references: [] };
      for (const declaration of symbol.declarations ?? []) {
        if (!this.isOwn(declaration)) outline.text += `${declaration.getSourceFile().fileName}:${declaration.pos};`;
        else if (ts.isSourceFile(declaration)) this.addModule(symbol, declaration, outline);
        else for (const node of statementsOf(declaration)) this.addNode(node, outline);
      }
      return outline;
    });
  }

  private addModule(symbol: ts.Symbol, file: ts.SourceFile, outline: Outline): void {
    const members = symbol.flags & ts.SymbolFlags.Module ? this.checker.getExportsOfModule(symbol) : [];
    outline.text += members.length > 0 && !isScript(file) ? members.map(({ name }) => name).join() : file.text;
    for (const member of members) this.refer(member, outline);
  }

  private addNode(root: ts.Node, outline: Outline): void {
    const file = root.getSourceFile();
    // In JavaScript, types come from comments and assignments anywhere in the file.
    if (isScript(file)) outline.text += file.text;
    let position = root.getStart(file);
    outline.text += `${isTagged(root)} ${ts.getCombinedNodeFlags(root) & ts.NodeFlags.BlockScoped} `;
    if (ts.isTypeParameterDeclaration(root))
      outline.text += `${(root.parent as ts.SignatureDeclaration).typeParameters?.indexOf(root)} `;
    const refer = (symbol: ts.Symbol | undefined): void => {
      const isLocal = symbol?.declarations?.every(
        (node) => node.getSourceFile() === file && node.pos >= root.pos && node.end <= root.end,
      );
      if (symbol && !isLocal) this.refer(symbol, outline);
    };
    const visit = (node: ts.Node): void => {
      if (node !== root && isIrrelevant(node)) {
        outline.text += file.text.slice(position, node.pos);
        position = node.end;
      } else if (ts.isIdentifier(node)) {
        if (ts.isShorthandPropertyAssignment(node.parent)) refer(this.checker.getShorthandAssignmentValueSymbol(node.parent));
        else if (!isDeclaredName(node)) refer(this.checker.getSymbolAtLocation(node));
      } else if (ts.isPropertyAccessExpression(node) || ts.isQualifiedName(node)) {
        const left = ts.isQualifiedName(node) ? node.left : node.expression;
        const member = this.isNamespace(left) ? this.checker.getSymbolAtLocation(node) : undefined;
        if (member) refer(member);
        else visit(left);
      } else if (ts.isStringLiteral(node)) {
        if (ts.isImportTypeNode(node.parent.parent) || ts.isCallExpression(node.parent))
          refer(this.checker.getSymbolAtLocation(node));
      } else if ([ts.SyntaxKind.ThisKeyword, ts.SyntaxKind.SuperKeyword, ts.SyntaxKind.ThisType].includes(node.kind)) {
        const owner = ts.findAncestor(node, (each) => ts.isClassLike(each) || ts.isInterfaceDeclaration(each));
        if (owner) refer(this.checker.getTypeAtLocation(owner).symbol);
      } else ts.forEachChild(node, visit);
    };
    visit(root);
    outline.text += `${file.text.slice(position, root.end)}\n`;
  }

  private isNamespace(node: ts.Node): boolean {
    if (ts.isPropertyAccessExpression(node) ? !this.isNamespace(node.expression) : !ts.isEntityName(node)) return false;
    const symbol = this.checker.getSymbolAtLocation(node);
    return symbol !== undefined && isOnlyNamespace(resolveAlias(symbol, this.checker));
  }

  private refer(symbol: ts.Symbol, outline: Outline): void {
    const target = resolveAlias(symbol, this.checker);
    if (!this.checker.isUnknownSymbol(target)) outline.references.push(this.checker.getExportSymbolOfSymbol(target));
    else outline.text += originOf(symbol, this.checker);
  }
}

const isScript = (file: ts.SourceFile): boolean => /\.([cm]?jsx?|json)$/.test(file.fileName);

function isDeclaredName(node: ts.Identifier): boolean {
  const parent = node.parent as ts.Node & { name?: ts.Node; propertyName?: ts.Node };
  return parent.name === node || parent.propertyName === node;
}

/** A declaration, with the assignments that give a function its properties. */
function statementsOf(declaration: ts.Declaration): ts.Node[] {
  if (ts.isBindingElement(declaration)) return [ts.walkUpBindingElementsAndPatterns(declaration)];
  if (ts.isPropertyAccessExpression(declaration)) return [declaration.parent];
  if (!ts.isFunctionDeclaration(declaration) && !ts.isVariableDeclaration(declaration)) return [declaration];
  const scope = ts.isFunctionDeclaration(declaration) ? declaration.parent : declaration.parent.parent.parent;
  const name = declaration.name?.getText();
  const assignments = (scope && (ts.isSourceFile(scope) || ts.isModuleBlock(scope)) ? [...scope.statements] : []).filter(
    (statement) => {
      const left =
        ts.isExpressionStatement(statement) && ts.isBinaryExpression(statement.expression) && statement.expression.left;
      return (
        left && (ts.isPropertyAccessExpression(left) || ts.isElementAccessExpression(left)) && left.expression.getText() === name
      );
    },
  );
  return [declaration, ...assignments];
}

/** A body or an initial value whose type is declared. */
function isIrrelevant(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isFunctionLike(parent) && (parent as ts.FunctionLikeDeclaration).body === node) {
    if (!ts.isConstructorDeclaration(parent)) return parent.type !== undefined || ts.isSetAccessor(parent);
    return !parent.parent.members.some((member) => ts.isPropertyDeclaration(member) && !member.type && !member.initializer);
  }
  if (!(ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) || parent.initializer !== node || !parent.type)
    return false;
  // What is assigned to a variable narrows it for the code that follows.
  return ts.isPropertyDeclaration(parent) || !(ts.isUnionTypeNode(parent.type) || ts.findAncestor(parent, ts.isFunctionLike));
}
