// Lists the tests that a JavaScript file declares, with what each asserts and what keeps it from running.
import { WHOLE_FILE_TITLE } from '@oguard/common';
import type { FileOutline, Hindrance, TestOutline } from '@oguard/model';
import { groupBy } from '@oguard/util';
import { child, children, dottedName, isNode, parseFile, walk, type Node, type Parsed } from '../parse.ts';
import { isFunction, Scope } from '../scope.ts';
import { codeDigest } from '../views.ts';
import { areOnlyOnError, assertionsIn, endsBlock } from './assertions.ts';
import { declarerOf, rowsIn, type Modifier } from './declarations.ts';
import { gistOf } from './gist.ts';

type Place = Pick<TestOutline, 'path' | 'hindrance' | 'focusedAt' | 'cases'> & { scope: Scope; tables: Node[]; inTest: boolean };

/** The tests that a file declares. Undefined when it does not parse. */
export function outlineJavaScriptTests(
  file: string,
  text: string,
  isHelper: (specifier: string) => boolean,
): FileOutline | undefined {
  const parsed = parseFile(file, text);
  return parsed.error ? undefined : new Outliner(file, parsed, isHelper).outline();
}

const worse = (one: Hindrance | undefined, other: Hindrance | undefined): Hindrance | undefined =>
  one?.always || !other ? one : other.always ? other : (one ?? other);
const times = (one: number | undefined, other: number | undefined): number | undefined =>
  one === undefined || other === undefined ? undefined : one * other;

/** It has at most a condition and a reason, where a declaration has a title and a function. */
function isAnnotation(call: Node, scope: Scope): boolean {
  if (!/^\w+\.(skip|fixme|fail)$/.test(dottedName(child(call, 'callee')))) return false;
  const [first, second, ...more] = children(call, 'arguments').map((each) => scope.resolve(each)!);
  const isText = (node: Node): boolean => typeof node.value === 'string' || node.type === 'TemplateLiteral';
  if (!first) return true;
  if (isText(first) || more.length > 0) return false;
  return second ? isText(second) : !isFunction(first) || child(first, 'body')?.type !== 'BlockStatement';
}

class Outliner {
  private readonly tests: TestOutline[] = [];
  private readonly surroundings: FileOutline['surroundings'] = [];
  private readonly program: Node;
  private readonly expectedErrors: { start: number }[];
  private uses: Map<string, Node[]> | undefined;

  constructor(
    private readonly file: string,
    private readonly parsed: Parsed,
    private readonly isHelper: (specifier: string) => boolean,
  ) {
    this.program = parsed.result.program as unknown as Node;
    this.expectedErrors = parsed.result.comments.filter(({ value }) => value.includes('@ts-expect-error'));
  }

  outline(): FileOutline {
    const scope = new Scope(this.program);
    const top: Place = { path: [], hindrance: undefined, focusedAt: undefined, cases: 1, scope, tables: [], inTest: false };
    this.visit(this.program, top);
    // A script or a type test with assertions and no test is one test.
    if (this.tests.length === 0) {
      this.add(this.program, this.program, { ...top, path: [WHOLE_FILE_TITLE] });
      if (this.tests[0]!.assertions.length === 0) this.tests.pop();
    }
    const line = this.tests.find((test) => test.focusedAt !== undefined)?.focusedAt;
    for (const test of line === undefined ? [] : this.tests.filter((each) => each.focusedAt === undefined))
      test.hindrance = worse(test.hindrance, { always: true, how: 'crowded out by a focus', line: line!, focus: true });
    return { tests: this.tests, imports: scope.imports, surroundings: this.surroundings };
  }

  private hindered(place: Place, node: Node, how: string, certain: boolean | undefined): Place {
    if (certain === false) return place;
    return {
      ...place,
      hindrance: worse(place.hindrance, { always: certain === true, how, line: this.parsed.lineAt(node.start) }),
    };
  }

  private repeated(place: Place, node: Node, table: Node | undefined): Place {
    const rows = rowsIn(table, place.scope);
    const inner = {
      ...place,
      cases: times(place.cases, rows),
      tables: [...place.tables, ...[place.scope.resolve(table)].filter(isNode)],
    };
    return this.hindered(inner, node, 'given an empty table', rows === 0);
  }

  private visit(root: Node | undefined, place: Place): void {
    const not = (truth: boolean | undefined): boolean | undefined => (truth === undefined ? undefined : !truth);
    walk(root, (node) => {
      const callee = child(node, 'callee');
      if (node.type === 'Program' || node.type === 'BlockStatement') this.visitBlock(node, place);
      else if (isFunction(node)) this.visit(child(node, 'body'), { ...place, scope: new Scope(node, place.scope) });
      else if (node.type === 'IfStatement') {
        const truth = place.scope.truthOf(child(node, 'test'));
        this.visit(child(node, 'consequent'), this.hindered(place, node, 'put under a condition', not(truth)));
        this.visit(child(node, 'alternate'), this.hindered(place, node, 'put under a condition', truth));
      } else if (node.type === 'LogicalExpression') {
        const truth = place.scope.truthOf(child(node, 'left'));
        this.visit(
          child(node, 'right'),
          this.hindered(place, node, 'put under a condition', node.operator === '&&' ? not(truth) : truth),
        );
      } else if (/^(For|While)\w*Statement$/.test(node.type))
        this.visit(child(node, 'body'), this.repeated(place, node, child(node, 'right')));
      else if (node.type !== 'CallExpression') return true;
      else if (/\.(forEach|map)$/.test(dottedName(callee)))
        this.visit(children(node, 'arguments')[0], this.repeated(place, node, child(callee, 'object')));
      else return !this.declares(node, place);
      return false;
    });
  }

  private visitBlock(block: Node, outer: Place): void {
    let place = { ...outer, scope: block === this.program ? outer.scope : new Scope(block, outer.scope) };
    const statements = children(block, 'body');
    // A hook that skips does so for every test beside it.
    for (const call of statements.map((statement) => child(statement, 'expression'))) {
      const declarer = declarerOf(child(call, 'callee'), place.scope);
      if (declarer?.kind === 'hook') place = this.skipsInside(children(call, 'arguments').find(isFunction), place);
      else if (declarer?.kind === 'test' && !place.inTest) place = this.annotated(place, call!, declarer.modifiers);
    }
    for (const statement of statements) {
      const before = this.tests.length;
      const declared =
        statement.type === 'FunctionDeclaration'
          ? statement
          : children(statement, 'declarations').find((each) => isFunction(child(each, 'init')));
      this.visit(statement, place);
      if (this.tests.length > before && declared) this.weighCalls(declared, before);
      if (this.tests.length === before && !place.inTest && statement.type !== 'ImportDeclaration')
        this.surroundings.push({
          digest: `${place.path.join(' ')} ${codeDigest(statement)}`,
          acts: !statement.type.endsWith('Declaration'),
        });
      if (endsBlock(statement)) place = this.hindered(place, statement, 'cut off by an early exit', true);
      else if (statement.type === 'IfStatement' && endsBlock(child(statement, 'consequent')))
        place = this.hindered(place, statement, 'cut off by an early exit', place.scope.truthOf(child(statement, 'test')));
    }
  }

  /** In Playwright, `test.skip()`, `test.fixme()` or `test.fail()` with no title holds for every test of its file or group. */
  private annotated(place: Place, call: Node, [modifier, ...more]: Modifier[]): Place {
    if (!modifier || more.length > 0 || !isAnnotation(call, place.scope)) return place;
    const [condition] = children(call, 'arguments');
    const truth = condition ? (isFunction(condition) ? undefined : place.scope.truthOf(condition)) : true;
    return this.hindered(place, call, modifier.name === 'fail' ? 'expected to fail' : 'skipped', truth);
  }

  /** Tests in a function run as often as it is called. */
  private weighCalls(declared: Node, from: number): void {
    const name = dottedName(child(declared, 'id'));
    if (!this.uses) {
      const identifiers: Node[] = [];
      walk(this.program, (node) => {
        if (node.type === 'Identifier') identifiers.push(node);
      });
      this.uses = groupBy(identifiers, dottedName);
    }
    const uses = (this.uses.get(name)?.length ?? 0) - 1;
    for (const test of this.tests.slice(from)) {
      test.cases = times(test.cases, Math.max(1, uses));
      if (uses === 0)
        test.hindrance = { always: true, how: 'in a function that is never called', line: this.parsed.lineAt(declared.start) };
    }
  }

  private declares(call: Node, outer: Place): boolean {
    const declarer = declarerOf(child(call, 'callee'), outer.scope);
    const given = children(call, 'arguments').map((each) => outer.scope.resolve(each)!);
    const body = given.find(isFunction);
    const titled = /^(Template)?Literal$/.test(given[0]?.type ?? '');
    if (!declarer || declarer.kind === 'hook' || (!body && !titled) || isAnnotation(call, outer.scope)) return false;
    const options = given
      .flatMap((each) => children(each, 'properties'))
      .map((each): Modifier => ({ name: dottedName(child(each, 'key')), argument: child(each, 'value') }));
    const title =
      given[0] === body
        ? ''
        : given[0]!.type === 'Literal'
          ? String(given[0]!.value)
          : this.parsed.source
              .slice(given[0]!.start, given[0]!.end)
              .replace(/^[^`][^]*/, '${$&}')
              .replace(/^`|`$/g, '');
    let place = [...declarer.modifiers, ...options].reduce((inner, modifier) => this.modified(inner, call, modifier), {
      ...outer,
      path: [...outer.path, title],
    });
    if (declarer.kind !== 'suite') {
      // A second argument that cannot be read may well be the test's function.
      const code = body ?? given.slice(1).find((each) => !/^(Literal|ObjectExpression)$/.test(each.type));
      place = code ? this.skipsInside(body, place) : this.hindered(place, call, 'left with no body', true);
      this.add(call, code, place);
    }
    this.visit(body, { ...place, inTest: place.inTest || declarer.kind !== 'suite' });
    return true;
  }

  private modified(place: Place, call: Node, { name, argument }: Modifier): Place {
    const truth = argument ? place.scope.truthOf(argument) : true;
    if (/^(each|for)$/.test(name)) return this.repeated(place, call, argument);
    if (/^(skip|todo)(If)?$|^fixme$/.test(name)) return this.hindered(place, call, 'skipped', truth);
    if (/^(runIf|if)$/.test(name)) return this.hindered(place, call, 'skipped', truth === undefined ? undefined : !truth);
    if (/^(fails?|failing(If)?|expectFailure)$/.test(name)) return this.hindered(place, call, 'expected to fail', truth);
    return name === 'only' && truth !== false ? { ...place, focusedAt: this.parsed.lineAt(call.start) } : place;
  }

  /** `t.skip()`, `this.skip()` and their like. */
  private skipsInside(fn: Node | undefined, outer: Place): Place {
    let place = outer;
    const [parameter] = children(fn, 'params');
    const owners = ['', 'test.', `${dottedName(parameter)}.`, '.'];
    const top = new Set([
      child(fn, 'body'),
      ...children(child(fn, 'body'), 'body').map((each) => child(each, 'expression') ?? child(each, 'argument')),
    ]);
    walk(child(fn, 'body'), (node) => {
      const given = node.type === 'CallExpression' ? children(node, 'arguments') : undefined;
      const name = dottedName(child(node, 'callee'));
      // Playwright's `test.fail()` expects a failure, where `t.fail()` is one.
      const expectsFailure = name === 'test.fail' && dottedName(parameter) !== 'test';
      const skips = owners.some((owner) => ['skip', 'todo', 'fixme', 'pending'].some((word) => name === owner + word));
      const onInfo = /^(testInfo|test\.info\(\))\.(skip|fixme|fail)$/.test(name);
      if (given && !given.some(isFunction) && (skips || expectsFailure || onInfo)) {
        const own =
          name.includes('.') ||
          name === 'pending' ||
          children(parameter, 'properties').some((each) => dottedName(child(each, 'value')) === name);
        if (own)
          place = this.hindered(
            place,
            node,
            name.endsWith('.fail') ? 'expected to fail' : 'skipped from inside',
            top.has(node) ? (given[0] ? place.scope.truthOf(given[0]) : true) : undefined,
          );
      }
      return !isFunction(node);
    });
    return place;
  }

  private add(call: Node, code: Node | undefined, { scope, tables, inTest: _inTest, ...place }: Place): void {
    const [names, values] = [new Set<string>(), new Set<string>()];
    const note = (node: Node): void => {
      if (node.type === 'Literal') values.add(String(node.value));
      if (node.type === 'TemplateElement') values.add((node.value as { raw: string }).raw.trim());
      if (!node.type.endsWith('Identifier') || names.has(dottedName(node))) return;
      names.add(dottedName(node));
      const meant = scope.resolve(node);
      if (meant !== node && !isFunction(meant)) walk(meant, note);
    };
    walk([code, ...tables], note);
    const expectedErrors = this.expectedErrors
      .filter(({ start }) => call === this.program || (start > call.start && start < call.end))
      .map(({ start }) => ({ digest: '@ts-expect-error', start, weak: false }));
    const assertions = [
      ...(code && !isFunction(code) && code !== this.program
        ? [{ digest: codeDigest(code), start: code.start, weak: false }]
        : assertionsIn(code, scope, this.isHelper)),
      ...expectedErrors,
    ];
    const exit = children(child(code, 'body'), 'body').find(
      (each) =>
        each.type === 'IfStatement' &&
        child(each, 'consequent')?.type !== 'ThrowStatement' &&
        endsBlock(child(each, 'consequent')),
    );
    const early = exit && assertions.length > 0 && assertions.every(({ start }) => start > exit.end);
    this.tests.push({
      ...place,
      hindrance: worse(
        place.hindrance,
        early ? { always: false, how: 'cut off by an early exit', line: this.parsed.lineAt(exit.start) } : undefined,
      ),
      file: this.file,
      line: this.parsed.lineAt(call.start),
      body: codeDigest(isFunction(code) ? code.body : (code ?? null)),
      gist: isFunction(code) ? gistOf(child(code, 'body')!) : undefined,
      assertsOnlyIfThrown: areOnlyOnError(assertions, code, names),
      assertions,
      names,
      values,
      tables: tables.map(codeDigest),
    });
  }
}
