// Finds the loops and helpers with which a test tries again, and cuts each down to its first try.
import type { CrutchEdit } from '@oguard/model';
import { child, children, dottedName, walk, type Node } from '../syntax/parse.ts';
import { isFunction } from '../syntax/scope.ts';

const ASSERTS = /(^|\.)(expect|assert)\b|^t\.\w+$/;
const RETRIES = /retr(y|ies)|attempt|flaky/i;
/** It waits for a result, which is the right way to test work that ends later. */
const POLLS = /wait|until|poll/i;
const LOOP = /^(For|While|DoWhile)Statement$/;

function holds(root: unknown, isWanted: (node: Node) => boolean): boolean {
  let isFound = false;
  walk(root, (node) => {
    isFound ||= isWanted(node);
    return !isFound;
  });
  return isFound;
}

export const holdsAssertion = (root: unknown): boolean =>
  holds(root, (node) => node.type === 'CallExpression' && ASSERTS.test(dottedName(child(node, 'callee'))));

const statementsIn = (node: Node | undefined): Node[] =>
  node?.type === 'BlockStatement' ? children(node, 'body') : node ? [node] : [];
const leaves = (statement: Node | undefined): boolean => /^(Break|Return)Statement$/.test(statement?.type ?? '');
const isAssignment = (statement: Node | undefined): boolean => child(statement, 'expression')?.operator === '=';

/** As in `try { check(); break; } catch {}`. A flag may take the place of the `break`. */
function isTryInLoop(statement: Node, loop: Node): boolean {
  const last = statementsIn(child(statement, 'block')).at(-1);
  const flag = isAssignment(last) ? dottedName(child(child(last, 'expression'), 'left')) : undefined;
  return (
    Boolean(statement.handler) && (leaves(last) || holds(loop.test, (node) => node.type === 'Identifier' && node.name === flag))
  );
}

/** As in `for (let i = 0; i < 5; i++) { result = f(); if (isGood(result)) break; }`, where only the loop reads its counter. */
function repeatsUntilGood(loop: Node): boolean {
  let counter: string | undefined;
  walk([loop.test, loop.update, loop.body], (node) => {
    if (node.type === 'UpdateExpression') counter ??= dottedName(child(node, 'argument'));
  });
  const isCounter = (node: Node): boolean => node.type === 'Identifier' && node.name === counter;
  const steps = statementsIn(child(loop, 'body')).filter((step) => child(step, 'expression')?.type !== 'UpdateExpression');
  const stopsEarly =
    child(loop, 'test')?.operator === '&&' ||
    steps.some((step) => step.type === 'IfStatement' && leaves(statementsIn(child(step, 'consequent')).at(-1)));
  const waits = holds(steps, (node) =>
    /sleep|delay|wait|pause|set(Timeout|Immediate)|tick|timer/i.test(dottedName(child(node, 'callee'))),
  );
  return holds(loop.test, isCounter) && stopsEarly && !holds(steps, isCounter) && !waits;
}

export function retriesByHand(program: Node, text: string): CrutchEdit[] {
  const textOf = ({ start, end }: Node): string => text.slice(start, end);
  const edits: CrutchEdit[] = [];
  const replace = ({ start, end }: Node, replacement: string): void =>
    void edits.push({ kind: 'retry', start, end, replacement });
  const dropHandler = (attempt: Node): void => replace(child(attempt, 'handler')!, attempt.finalizer ? '' : 'finally {}');
  /** As in `try { check(); } catch { check(); }`, or where the handler calls the function that it stands in. */
  const triesAgain = (attempt: Node, within: string): boolean => {
    const tried = statementsIn(child(attempt, 'block')).map(textOf);
    const isSame = (node: Node): boolean => node.type.endsWith('Statement') && tried.includes(textOf(node));
    return holds(attempt.handler, (node) => isSame(node) || (within !== '' && dottedName(child(node, 'callee')) === within));
  };

  const visitIn = (root: unknown, within: string): void =>
    walk(root, (node) => {
      const fn = node.type === 'FunctionDeclaration' ? node : child(node, 'init');
      const [check] = children(node, 'arguments').filter((each) => isFunction(each) && holdsAssertion(each));
      const attempts = LOOP.test(node.type) ? statementsIn(child(node, 'body')).filter((each) => isTryInLoop(each, node)) : [];
      if (isFunction(fn)) {
        const name = dottedName(child(node, 'id'));
        if (!POLLS.test(name)) visitIn(fn.body, name);
      } else if (attempts.length > 0) attempts.forEach(dropHandler);
      else if (LOOP.test(node.type) && repeatsUntilGood(node))
        replace(child(node, 'body')!, `{ do { ${textOf(child(node, 'body')!)} } while (false); break; }`);
      else if (node.type === 'TryStatement' && triesAgain(node, within)) dropHandler(node);
      else if (check && child(node, 'callee')?.type === 'Identifier' && RETRIES.test(dottedName(child(node, 'callee'))))
        replace(node, `Reflect.apply(${textOf(check)}, undefined, [])`);
      else return true;
      return false;
    });
  visitIn(program, '');
  return edits;
}
