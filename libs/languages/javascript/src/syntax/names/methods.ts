// Finds the methods that run only if some code asks for them by name.
import { child, children, walk, type Node } from '../parse.ts';
import { isErased, isFunction } from '../views.ts';
import { keyOf, namesDeclaredBy, namesInPattern, unwrapped } from './bindings.ts';

export interface Method {
  name: string;
  /** All that it takes out of its owner. */
  node: Node;
  value: Node;
  /** It is a property of each instance, so code that lists those can see that it is there. */
  isListed: boolean;
  /** The variables of the function in which it is written. */
  shadowed: string[];
}

/** Called by the language, by Node, by a test runner, or by a common framework. */
const CALLED_IMPLICITLY = new Set(
  `constructor then catch finally toJSON toString toLocaleString valueOf inspect next return throw
  get set has ownKeys apply construct defineProperty deleteProperty getOwnPropertyDescriptor getPrototypeOf setPrototypeOf
  isExtensible preventExtensions keys values entries
  start pull cancel write close abort flush transform read end destroy pipe emit on once off handleEvent
  asymmetricMatch equals render setup install dispose subscribe unsubscribe error complete getItem setItem removeItem`.split(
    /\s+/,
  ),
);
const HOOK = /^(on[A-Za-z]|ng[A-Z]|component[A-Z]|\$)|Callback$/;
/** Fewer assignments than this are more likely to patch an object than to build one. */
const FEWEST_ASSIGNED = 3;

const isCalledByName = (name: string | undefined): name is string =>
  name !== undefined && !CALLED_IMPLICITLY.has(name) && !HOOK.test(name);

export function methodsOfClass(node: Node): Method[] {
  return children(child(node, 'body'), 'body').flatMap((member) => {
    const [name, value] = [keyOf(member), unwrapped(child(member, 'value'))];
    const isListed = member.type === 'PropertyDefinition';
    if (!value || !isFunction(value) || isErased(member) || !isCalledByName(name)) return [];
    if (children(member, 'decorators').length > 0 || !(isListed || member.kind === 'method')) return [];
    return { name, node: member, value, isListed, shadowed: [] };
  });
}

/** A function that builds an object with statements such as `self.save = () => {}`, on `this` or on its first parameter. */
export function methodsAssignedIn(root: Node): Method[] {
  const found: Method[] = [];
  walk(root, (node) => {
    if (!isFunction(node)) return true;
    const statements = child(node, 'body')!.type === 'BlockStatement' ? children(child(node, 'body'), 'body') : [];
    const parameters = children(node, 'params');
    const assigned = statements.flatMap((statement) => {
      const assignment = child(statement, 'expression');
      const [target, value] = [child(assignment, 'left'), unwrapped(child(assignment, 'right'))];
      if (assignment?.operator !== '=' || target!.type !== 'MemberExpression' || !isFunction(value!)) return [];
      const [object, name] = [child(target, 'object')!, keyOf(target!)];
      const isBuilt = object.type === 'ThisExpression' || (object.type === 'Identifier' && object.name === parameters[0]?.name);
      return isBuilt && isCalledByName(name) ? { name, node: statement, value: value!, isListed: true } : [];
    });
    if (assigned.length < FEWEST_ASSIGNED) return false;
    const shadowed = [...parameters.flatMap(namesInPattern), ...statements.flatMap(namesDeclaredBy)];
    found.push(...assigned.map((method) => ({ ...method, shadowed })));
    return false;
  });
  return found;
}
