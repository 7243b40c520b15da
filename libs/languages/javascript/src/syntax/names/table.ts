// Reads the statements at the top of a file into its table of names.
import { digest, isTestSide, unique } from '@oguard/util';
import { child, children, isComponent, isParsed, parseFile, type Node, type Parsed } from '../parse.ts';
import { isErased, isFunction } from '../views.ts';
import { fixedText, namesDeclaredBy, namesInPattern, plainPicks, splitChain, unwrapped, useOf } from './bindings.ts';
import { isClass, PartBuilder, type BuilderSetting } from './builder.ts';
import { COMMON_EXPORTS, exportName, importSite, ON_IMPORT, type NameTable } from './parts.ts';

const PRAGMA = /@(jsx|vitest-|jest-|flow)/;
const VOUCHES = /[@#]__(PURE|NO_SIDE_EFFECTS)__/;
/** What may stand between such a comment and what it is about. */
const BEFORE_VOUCHED = /(?:[\s(]|export\b|default\b|const\s+[\w$]+\s*=)*/y;
const JSX_NAMES = ['React', 'h', 'jsx', 'createElement', 'Fragment'];
const EMPTY: NameTable = { parts: [], loads: [], sites: [], pragmas: '' };

/** Undefined where the names in a file do not show what it uses. */
export function nameTableOf(path: string, text: string): NameTable | undefined {
  if (isComponent(path) || !isParsed(text)) return undefined;
  // A compiler copies the values of such an enum into its users.
  if (/\bdeclare\s+const\s+enum\b/.test(text)) return undefined;
  if (/\.d\.[cm]?ts$/.test(path)) return /\bconst\s+enum\b/.test(text) ? undefined : EMPTY;
  const parsed = parseFile(path, text);
  return parsed.error ? undefined : new TableReader(parsed, isTestSide(path)).read();
}

const nameOf = (node: Node | undefined): string => (node!.name ?? node!.value) as string;

class TableReader {
  private readonly body: Node[];
  private readonly pragmas: string[];
  private readonly loads: string[] = [];
  private readonly sites: string[] = [];
  private readonly file: BuilderSetting;
  private readonly builder: PartBuilder;
  /** The names whose values were made in this file, so that a write to one is a part of its declaration. */
  private readonly made = new Map<string, 'object' | 'function'>([[COMMON_EXPORTS, 'object']]);

  constructor({ result, source, lineAt }: Parsed, isOfTests: boolean) {
    const { comments } = result;
    this.body = children(result.program as unknown as Node, 'body');
    this.pragmas = [
      ...comments.map(({ value }) => value).filter((comment) => PRAGMA.test(comment)),
      ...this.body.flatMap(({ directive }) => (directive as string | undefined) ?? []),
    ];
    const vouched = comments
      .filter(({ value }) => VOUCHES.test(value))
      .map(({ end }) => {
        BEFORE_VOUCHED.lastIndex = end;
        return end + BEFORE_VOUCHED.exec(source)![0].length;
      });
    this.file = {
      source,
      isOfTests,
      lineAt,
      declared: new Set([COMMON_EXPORTS, ...this.body.flatMap(namesDeclaredBy)]),
      vouched: new Set(vouched),
      ownTypes: new Set(this.body.flatMap(ownTypesIn)),
      jsxNames: [...JSX_NAMES, ...this.pragmas.flatMap((comment) => comment.match(/(?<=@jsx\w*\s+)[\w$]+/g) ?? [])],
      isUnreadable: false,
      noteLoad: (specifier, offset) => {
        this.loads.push(specifier);
        this.sites.push(importSite(specifier, lineAt(offset)));
      },
    };
    this.builder = new PartBuilder(this.file);
  }

  read(): NameTable | undefined {
    for (const statement of this.body) this.readStatement(statement);
    const { parts, usesThis } = this.builder;
    // Through `this`, one property of an object can use any other.
    if (usesThis) for (const part of parts) if (part.key !== undefined) part.late.push({ path: [part.name] });
    if (this.file.isUnreadable) return undefined;
    return { parts, loads: unique(this.loads), sites: this.sites, pragmas: digest(this.pragmas).slice(0, 12) };
  }

  private readStatement(statement: Node): void {
    const source = child(statement, 'source');
    const declaration = child(statement, 'declaration');
    if (source) return this.readImport(statement, source);
    if (isErased(statement) || statement.type === 'EmptyStatement' || statement.directive) return;
    if (statement.type === 'ExportDefaultDeclaration') return this.readDefault(declaration!);
    if (statement.type !== 'ExportNamedDeclaration') return this.readDeclaration(statement);
    if (declaration) this.readDeclaration(declaration);
    for (const name of namesDeclaredBy(statement)) this.builder.addAlias({ name: exportName(name) }, { path: [name] });
    for (const each of children(statement, 'specifiers').filter((specifier) => !isErased(specifier)))
      this.builder.addAlias({ name: exportName(nameOf(child(each, 'exported'))) }, { path: [nameOf(child(each, 'local'))] });
  }

  /** An import, or an export from another module. One that names nothing may be there for anything in its module. */
  private readImport(statement: Node, source: Node): void {
    const from = source.value as string;
    if (statement.importKind === 'type' || statement.exportKind === 'type') {
      this.sites.push(importSite(from, this.file.lineAt(source.start)));
      return;
    }
    this.file.noteLoad(from, source.start);
    const specifiers = children(statement, 'specifiers');
    if (statement.type === 'ExportAllDeclaration') {
      const as = child(statement, 'exported');
      this.builder.addAlias({ name: exportName(as ? nameOf(as) : '*') }, { from, path: [] });
    } else if (specifiers.length === 0) this.builder.addStatement({ name: ON_IMPORT }, source, [{ from, path: [] }]);
    for (const each of specifiers.filter((specifier) => !isErased(specifier))) {
      const local = nameOf(child(each, 'local'));
      if (each.type === 'ExportSpecifier')
        this.builder.addAlias({ name: exportName(nameOf(child(each, 'exported'))) }, { from, path: [local] });
      else if (each.type === 'ImportNamespaceSpecifier') this.builder.addAlias({ name: local }, { from, path: [] });
      else this.builder.addAlias({ name: local }, { from, path: [each.imported ? nameOf(child(each, 'imported')) : 'default'] });
    }
  }

  private readDefault(declaration: Node): void {
    const [name] = namesDeclaredBy(declaration);
    if (name === undefined) return this.builder.addValue({ name: exportName('default') }, declaration, true);
    this.readDeclaration(declaration);
    this.builder.addAlias({ name: exportName('default') }, { path: [name] });
  }

  private readDeclaration(node: Node): void {
    const [name] = namesDeclaredBy(node);
    const required = child(child(node, 'moduleReference'), 'expression');
    if (node.type === 'VariableDeclaration')
      for (const each of children(node, 'declarations')) this.readVariable(each, node.kind as string);
    else if (node.type === 'TSExportAssignment') this.declare(COMMON_EXPORTS, child(node, 'expression'), false);
    else if (name === undefined) {
      if (!this.readWrite(child(node, 'expression'))) this.builder.addStatement({ name: ON_IMPORT }, node);
    } else if (required) {
      this.file.noteLoad(fixedText(required)!, child(node, 'moduleReference')!.start);
      this.builder.addAlias({ name }, { from: fixedText(required)!, path: [] });
    } else if (isFunction(node) || isClass(node)) this.declare(name, node, true);
    else this.builder.addWhole({ name }, [node]);
  }

  private readVariable(declarator: Node, kind: string): void {
    const [id, value] = [child(declarator, 'id')!, child(declarator, 'init')];
    const [picks, whole] = [plainPicks(id), useOf(value)];
    const first = this.builder.parts.length;
    if (kind.includes('using')) this.builder.addStatement({ name: ON_IMPORT }, declarator);
    else if (id.type === 'Identifier') this.declare(id.name as string, value, kind === 'const');
    else if (picks && whole && (whole.from !== undefined || this.file.declared.has(whole.path[0]!))) {
      const { root, keys } = splitChain(value);
      if (whole.from !== undefined) this.file.noteLoad(whole.from, root!.start);
      for (const [name, key] of picks) this.builder.addAlias({ name }, { ...whole, path: [...whole.path, key] }, [...keys, key]);
    } else for (const name of namesInPattern(id)) this.builder.addWhole({ name }, [declarator]);
    // Code that assigns to a variable throws once that is a constant.
    if (kind !== 'const') for (const part of this.builder.parts.slice(first)) part.digest += kind;
  }

  private declare(name: string, written: Node | undefined, isFixed: boolean): void {
    const value = unwrapped(written);
    this.made.delete(name);
    if (value && (isFixed || name === COMMON_EXPORTS)) {
      if (value.type === 'ObjectExpression') this.made.set(name, 'object');
      else if (isFunction(value) || isClass(value)) this.made.set(name, 'function');
    }
    this.builder.addValue({ name }, written, isFixed);
  }

  /** Takes `module.exports = …`, and `made.key = …`. False for any other expression. */
  private readWrite(assignment: Node | undefined): boolean {
    const target = assignment?.operator === '=' ? child(assignment, 'left') : undefined;
    const use = target?.type === 'MemberExpression' ? useOf(target) : undefined;
    if (!use || use.from !== undefined) return false;
    const [name, ...keys] = use.path as [string, ...string[]];
    const value = child(assignment, 'right')!;
    const kind = this.made.get(name);
    if (keys.length === 0) this.declare(name, value, false);
    else if (kind === 'object' && keys.length === 1) this.builder.addValue({ name, key: keys[0]! }, value, false);
    else if (kind === 'function' && (keys.length === 1 || (keys.length === 2 && keys[0] === 'prototype')))
      this.builder.addWrite({ name }, keys, value);
    else return false;
    return true;
  }
}

function ownTypesIn(statement: Node): string[] {
  if (statement.type === 'ImportDeclaration')
    return /^(\.|[@~#]\/)/.test(child(statement, 'source')!.value as string) ? namesDeclaredBy(statement) : [];
  return namesInPattern(child(child(statement, 'declaration') ?? statement, 'id'));
}
