// A library may check its types with many versions of TypeScript. Fast mode uses one.
import type { Command } from '@oguard/model';
import { packageNamedBy } from '../../tools/tsc/compiler.ts';

/** `typescript` for the repository's usual compiler, or the other name under which a version is installed. */
const compilerOf = (command: Command): string => packageNamedBy(command) ?? 'typescript';

/** Those of a project's type checks that only repeat the others with another compiler. */
export function withOtherCompilers(commands: Command[]): Command[] {
  const byCompiler = commands.filter(({ tool, when }) => tool === 'tsc' && when === undefined);
  const names = byCompiler.map(compilerOf);
  const chosen = names.includes('typescript') ? 'typescript' : names.at(-1);
  const repeatsTsc = ({ launcher, args, cwd }: Command): boolean =>
    launcher.at(-1) === 'tsgo' &&
    byCompiler.some((other) => other.launcher.at(-1) === 'tsc' && other.cwd === cwd && other.args.join() === args.join());
  return byCompiler.filter((command) => compilerOf(command) !== chosen || repeatsTsc(command));
}
