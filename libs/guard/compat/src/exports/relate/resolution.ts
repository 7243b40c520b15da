// Changes that leave every signature in place, and yet give an old call another result.
import ts from 'typescript';
import { hasModifier } from '../surface/visibility.ts';

import { wasAndIs } from './leaves.ts';
import { parametersOf } from './parameters.ts';
import { below, ending, RESULT, type Task, type Walker } from './task.ts';

/** A new overload takes over the calls that it fits from an old one that comes after it. */
export function relateShadowing(walker: Walker, task: Task, old: ts.Signature, ahead: ts.Signature): void {
  const { context } = walker;
  const [before, now] = [parametersOf(old, context.before), parametersOf(ahead, context.now)];
  const count = Math.max(before.fewest, now.fewest);
  if (count > Math.min(before.most, now.most) || old.typeParameters || ahead.typeParameters) return;
  const inputs = Array.from({ length: count }, (_, index) =>
    below(task, (before.list[index] ?? before.list.at(-1)!).type, (now.list[index] ?? now.list.at(-1)!).type),
  );
  const result = below(task, old.getReturnType(), ahead.getReturnType(), { place: [...task.place, RESULT] });
  if (inputs.some((input) => walker.fit(input) === 'breaks') || walker.fit(result) !== 'breaks') return;

  const draft = ending(task.route, (writer, callee) => {
    const args = inputs.map(({ now: type }) => writer.exactly(type));
    return writer.keep(`${callee}(${args.join(', ')})`, result.before);
  });
  walker.note(result, 'break', () => `for the calls that a new overload takes, it ${wasAndIs(context, result)}`, [draft]);
}

/** Without `const`, a type parameter no longer keeps the literals of its argument. */
export function relateConstness(walker: Walker, task: Task, before: ts.Signature, now: ts.Signature): void {
  const isConst = (parameter: ts.TypeParameter): boolean =>
    hasModifier(parameter.symbol.declarations?.[0], ts.ModifierFlags.Const);
  const lost = before.typeParameters?.findIndex(
    (old, index) => isConst(old) && now.typeParameters?.[index] && !isConst(now.typeParameters[index]),
  );
  if (lost === undefined || lost < 0) return;
  const drafts = ['["a"]', '{ a: "a" }'].map((value) =>
    ending(task.route, (writer, callee) => {
      const [loose, exact] = [writer.local('loose'), writer.local('exact')];
      const call = (argument: string): string =>
        writer.call(callee, before, 'call', { at: [0, () => argument], typeArguments: '' });
      return `const ${loose} = ${call(value)};\nlet ${exact} = ${call(`${value} as const`)};\n${exact} = ${loose};`;
    }),
  );
  walker.note(task, 'break', `type parameter ${lost + 1} is no longer const`, drafts);
}
