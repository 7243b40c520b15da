// The functions, methods and values that one version of a module declares, with how each is exported.
import { baseName, digest } from '@oguard/util';
import { child, children, dottedName, parseFile, walk, type Node } from '../../syntax/parse.ts';
import { bare, isFunction, Scope } from '../../syntax/scope.ts';
import { isErased, runtimeDigest } from '../../syntax/views.ts';

export interface Declared {
  path: string;
  /** `round`, or `Cart.add` for a member. */
  name: string;
  /** Its code, without that of its members. */
  nodes: Node[];
  /** Set for a function or a class. */
  callable?: Node | undefined;
  /** The name of its variable, and of its export. `*` is `module.exports`. */
  local?: string | undefined;
  exported?: string | undefined;
  /** For a member. A method of instances has a `kind`. */
  owner?: Declared;
  key?: string;
  kind?: 'constructor' | 'method' | 'get' | 'hidden' | undefined;
  /** The variables and the properties that its code names. */
  names: Set<string>;
  properties: Set<string>;
  digest: string;
  line: number;
  lastLine: number;
}

export interface Imported {
  specifier: string;
  name: string;
}

export const isClass = (node: Node | undefined): boolean => /^Class(Declaration|Expression)$/.test(node?.type ?? '');

export function namesIn(root: unknown): Pick<Declared, 'names' | 'properties'> {
  const found = { names: new Set<string>(), properties: new Set<string>() };
  const keys = new Set<Node | undefined>();
  walk(root, (node) => {
    if (isErased(node) || node.type === 'TSTypeAnnotation') return false;
    if (!node.computed && !node.shorthand) keys.add(child(node, 'property') ?? child(node, 'key'));
    if (node.type.endsWith('Identifier')) found[keys.has(node) ? 'properties' : 'names'].add(node.name as string);
    return true;
  });
  return found;
}

/** The name that a caller might give to what a file exports as a whole. */
const nameOfFile = (path: string): string =>
  baseName(path.replace(/\/index\.\w+$/, ''))
    .replace(/\..*/, '')
    .replace(/\W+(.?)/g, (_, next: string) => next.toUpperCase())
    .replace(/^\d/, '_$&');

/** The export that an assignment to this target makes. */
function commonExport(target: Node | undefined): string | undefined {
  const match = /^(?:module\.exports|exports)(?:\.([\w$]+))?$/.exec(dottedName(target));
  return match ? (match[1] ?? '*') : undefined;
}

export class ModuleOutline {
  readonly declared: Declared[] = [];
  /** By local name. */
  readonly imports = new Map<string, Imported>();
  /** What it passes on from other modules. An `export *` is exported as `*`. */
  readonly passedOn: (Imported & { exported: string })[] = [];
  private readonly aliases: [local: string, exported: string][] = [];
  private readonly loose: Node[] = [];

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    if (path.endsWith('.json')) {
      const lastLine = text.split('\n').length;
      Object.assign(this.add(baseName(path), []), { exported: '*', digest: digest(text.replace(/\s/g, '')), lastLine });
      return;
    }
    const { result, error, lineAt } = parseFile(path, text);
    if (error) return;
    const program = result.program as unknown as Node;
    for (const [local, specifier, name] of new Scope(program).imports) this.imports.set(local, { specifier, name });
    for (const statement of children(program, 'body')) if (!isErased(statement)) this.readStatement(statement);
    this.attachAliases();
    for (const each of this.declared) {
      const [first] = each.nodes;
      Object.assign(each, { line: lineAt(first!.start), lastLine: lineAt(first!.end) });
    }
    this.attachLoose();
    for (const each of this.declared) {
      Object.assign(each, namesIn(each.nodes));
      const imported = [...each.names].flatMap((name) => this.imports.get(name) ?? []);
      each.digest = digest(runtimeDigest(each.nodes), imported);
    }
  }

  named(name: string): Declared | undefined {
    return this.declared.find((each) => each.name === name);
  }

  membersOf(owner: Declared): Declared[] {
    return this.declared.filter((each) => each.owner === owner);
  }

  private readStatement(statement: Node): void {
    const declaration = child(statement, 'declaration');
    const specifier = dottedName(child(statement, 'source'));
    if (statement.type === 'ImportDeclaration') return;
    if (statement.type === 'ExportAllDeclaration')
      this.passedOn.push({ specifier, name: '*', exported: dottedName(child(statement, 'exported')) || '*' });
    else if (statement.type === 'ExportDefaultDeclaration') this.readExport('default', declaration!);
    else if (statement.type === 'ExportNamedDeclaration' && !declaration)
      for (const each of children(statement, 'specifiers')) {
        const [name, exported] = [dottedName(child(each, 'local')), dottedName(child(each, 'exported'))];
        if (specifier) this.passedOn.push({ specifier, name, exported });
        else this.aliases.push([name, exported]);
      }
    else if (declaration) for (const each of this.readDeclaration(declaration)) each.exported = each.name;
    else if (statement.type.endsWith('Declaration')) this.readDeclaration(statement);
    else this.readAssignment(statement);
  }

  private readDeclaration(node: Node): Declared[] {
    const declarators = node.type === 'VariableDeclaration' ? children(node, 'declarations') : [node];
    return declarators.flatMap((each) => {
      const locals = [...namesIn(child(each, 'id')).names].filter((name) => !this.imports.has(name));
      const { value, exported } = this.throughExports(child(each, 'init') ?? each);
      const isWhole = child(each, 'id')?.type === 'Identifier';
      return locals.map((local) =>
        Object.assign(isWhole ? this.addValue(local, value) : this.add(local, [each]), { local, exported }),
      );
    });
  }

  /** Looks through `module.exports = ` and its like. */
  private throughExports(node: Node): { value: Node; exported: string | undefined } {
    const exported = node.type === 'AssignmentExpression' ? commonExport(child(node, 'left')) : undefined;
    return { value: exported ? this.throughExports(child(node, 'right')!).value : node, exported };
  }

  private readAssignment(statement: Node): void {
    const node = child(statement, 'expression');
    if (node?.type !== 'AssignmentExpression') return void this.loose.push(statement);
    const { value, exported } = this.throughExports(node);
    if (exported) return this.readExport(exported, value, true);
    const [, name = '', prototype, key] = /^([\w$]+)\.(prototype\.)?([\w$]+)$/.exec(dottedName(child(node, 'left'))) ?? [];
    const [owner, right] = [this.named(name), child(node, 'right')!];
    if (!owner || !isFunction(bare(right))) this.loose.push(statement);
    else this.addMember(owner, key!, right, right, prototype ? 'method' : undefined);
  }

  private readExport(exported: string, written: Node, isCommonJs = false): void {
    const value = bare(written)!;
    if (value.type === 'Identifier') this.aliases.push([dottedName(value), exported]);
    else if (dottedName(value) === 'require()')
      this.passedOn.push({ specifier: dottedName(children(value, 'arguments')[0]), name: '*', exported });
    else if (exported === '*' && value.type === 'ObjectExpression')
      for (const each of children(value, 'properties'))
        this.readExport(dottedName(child(each, 'key')) || '*', child(each, 'value') ?? child(each, 'argument')!, true);
    else {
      const id = dottedName(child(value, 'id'));
      const name = exported === '*' || exported === 'default' ? id || nameOfFile(this.path) : exported;
      const added = this.addValue(this.named(name) ? `exports.${name}` : name, value);
      Object.assign(added, { exported, local: !isCommonJs && id ? id : undefined });
    }
  }

  private addValue(name: string, written: Node): Declared {
    const value = bare(written)!;
    const members = isClass(value) ? children(child(value, 'body'), 'body') : children(value, 'properties');
    const methods = members.filter((each) => !each.computed && isFunction(bare(child(each, 'value'))));
    const rest = members.filter((each) => !methods.includes(each));
    const declared = this.add(name, methods.length === 0 ? [value] : [{ ...value, body: rest, properties: undefined }]);
    if (isFunction(value) || isClass(value)) declared.callable = value;
    for (const each of methods) {
      const key = child(each, 'key')!;
      const isHidden = key.type === 'PrivateIdentifier' || /private|protected/.test(String(each.accessibility));
      const ofInstances = isClass(value) && !each.static;
      const kind = each.kind === 'constructor' || each.kind === 'get' ? each.kind : 'method';
      const isCalled = !isHidden && each.kind !== 'set' && (ofInstances || kind === 'method');
      const role = kind === 'constructor' ? kind : !isCalled ? 'hidden' : ofInstances ? kind : undefined;
      this.addMember(declared, dottedName(key), each, child(each, 'value')!, role);
    }
    return declared;
  }

  private addMember(owner: Declared, key: string, node: Node, value: Node, kind: Declared['kind']): void {
    // A getter and a setter share a name.
    const name = `${owner.name}.${key}${node.kind === 'set' ? '=' : ''}`;
    const isPrivate = kind !== undefined && key.startsWith('_');
    Object.assign(this.add(name, [node]), { owner, key, kind: isPrivate ? 'hidden' : kind, callable: bare(value) });
  }

  private add(name: string, nodes: Node[]): Declared {
    const declared = { path: this.path, name, nodes, ...namesIn([]), digest: '', line: 1, lastLine: 1 };
    this.declared.push(declared);
    return declared;
  }

  private attachAliases(): void {
    for (const [local, exported] of this.aliases) {
      const [declared, imported] = [this.declared.find((each) => each.local === local), this.imports.get(local)];
      if (declared) declared.exported ??= exported;
      else if (imported) this.passedOn.push({ ...imported, exported });
    }
  }

  /** A statement at the top of a file may fill a table, so it counts as a part of each value that it names. */
  private attachLoose(): void {
    for (const statement of this.loose) {
      const { names } = namesIn(statement);
      for (const each of this.declared) if (!each.callable && each.local && names.has(each.local)) each.nodes.push(statement);
    }
  }
}
