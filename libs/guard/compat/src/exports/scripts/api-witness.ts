// node api-witness.cjs [BEFORE=]NOW CODE, or [BEFORE=]NOW --bin|--bin-file COMMAND, from the repository root.
// Compiles a consumer against a package's source in the working tree. It writes nothing, and exits 1 on an error.
import { realpathSync } from 'node:fs';
import { foldersIn } from '../compare/folders.ts';
import { offersBin } from '../compare/package.ts';
import { filesOnDisk } from '../compiler/file-set.ts';
import { Side } from '../compiler/side.ts';
import { Workspace } from '../compiler/workspace.ts';
import { errorsIn } from '../witness/errors.ts';

function main([argument, code, command]: string[]): number {
  if (!argument || !code) {
    console.error('Usage: api-witness [BEFORE=]NOW CODE | --bin COMMAND | --bin-file COMMAND');
    return 2;
  }
  const root = realpathSync('.');
  const workspace = new Workspace(root, filesOnDisk(root));
  const [before, now] = foldersIn(argument, (folder) => workspace.hasFolder(folder));
  const side = new Side(workspace, workspace.package(now).entries.length > 0 ? now : before, new Map());
  const errors: string[] = [];
  if (command === undefined) {
    const { program, consumers } = side.compile([], [code]);
    errors.push(...errorsIn(program, consumers[0]!));
  } else if (!offersBin(side, command, code === '--bin-file')) errors.push(`The package offers no command ${command}.`);
  for (const error of errors) console.error(error);
  return errors.length > 0 ? 1 : 0;
}

process.exitCode = main(process.argv.slice(2));
