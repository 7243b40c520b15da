// Compares what two signatures narrow: `value is T`, `this is T` and `asserts value is T`.
import ts from 'typescript';
import { parametersOf } from './parameters.ts';
import { below, ending, onward, type Draft, type Task, type Walker } from './task.ts';

export function relateTypeGuards(walker: Walker, task: Task, oldSignature: ts.Signature, newSignature: ts.Signature): void {
  const before = walker.context.before.getTypePredicateOfSignature(oldSignature);
  const now = walker.context.now.getTypePredicateOfSignature(newSignature);
  const isInput = task.flow === 'in';
  if (!before) {
    if (now && isInput) walker.note(task, 'break', 'it must now be a type guard', [ending(task.route, () => '() => true')]);
    else if (now) walker.note(task, 'compatible', 'it is now a type guard');
    return;
  }
  if (isInput && !now) return walker.note(task, 'compatible', 'it is no longer a type guard');

  const route = isInput ? undefined : routeToNarrowed(walker, task, oldSignature, before);
  const narrowed = before.type;
  if (now && hasSameForm(before, now)) {
    const place = [...task.place, 'what it narrows to'];
    if (narrowed) walker.visit(below(task, narrowed, now.type!, { route, holders: undefined, place }));
    return;
  }
  const draft = narrowed
    ? ending(route, (writer, value) => writer.keep(value, narrowed))
    : assertsTruth(task, oldSignature, before);
  // A guard that the compiler only inferred was never promised.
  const isDeclared = (oldSignature.declaration as ts.SignatureDeclaration | undefined)?.type !== undefined;
  walker.note(task, isDeclared ? 'break' : 'doubt', 'it no longer narrows its argument', [draft]);
}

const hasSameForm = (before: ts.TypePredicate, now: ts.TypePredicate): boolean =>
  now.kind === before.kind && now.parameterIndex === before.parameterIndex && Boolean(now.type) === Boolean(before.type);

/** Code that calls the guard, and goes on with the narrowed value. */
function routeToNarrowed({ context }: Walker, task: Task, guard: ts.Signature, predicate: ts.TypePredicate): Task['route'] {
  const { parameterIndex, kind } = predicate;
  return onward(task.route, (writer, callee, fill) => {
    if (parameterIndex === undefined) {
      // `this is T` narrows what the method is called on.
      const self = writer.local('self');
      const dot = callee.lastIndexOf('.');
      const call = writer.call(self + callee.slice(dot), guard, 'call');
      return `const ${self} = ${callee.slice(0, dot)};\nif (${call}) { ${fill(self)} }`;
    }
    const value = writer.exactly(parametersOf(guard, context.before).list[parameterIndex]!.type, true);
    const call = writer.call(callee, guard, 'call', { at: [parameterIndex, () => value] });
    return kind === ts.TypePredicateKind.Identifier ? `if (${call}) { ${fill(value)} }` : `${call};\n${fill(value)}`;
  });
}

/** Code that compiles only if a bare `asserts value` still rules out `undefined`. */
function assertsTruth(task: Task, guard: ts.Signature, { parameterIndex = 0 }: ts.TypePredicate): Draft | undefined {
  return ending(task.route, (writer, callee) => {
    const value = writer.declare('given', 'true | undefined');
    const call = writer.call(callee, guard, 'call', { at: [parameterIndex, () => value] });
    return `${call};\nconst ${writer.local('kept')}: true = ${value};`;
  });
}
