// A scratch folder with a home beside it, in which to judge commands.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { judgeCommand } from '../src/judge.ts';

export function makeFolder() {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'oguard-shell-')));
  const root = join(top, 'workspace/demo');
  const home = join(top, 'home/dev');
  for (const folder of [root, home]) mkdirSync(folder, { recursive: true });
  return {
    root,
    home,
    write: (path: string, text = 'text\n') => {
      const file = path.startsWith('~/') ? join(home, path.slice(2)) : join(root, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    },
    /** The reason to ask, if there is one. */
    judge: (command: string, protectedBranches = ['main']) =>
      judgeCommand(command.replaceAll('/workspace/demo', root).replaceAll('/home/dev', home), {
        cwd: root,
        home,
        root,
        protectedBranches: () => protectedBranches,
      })?.reason,
    remove: () => rmSync(top, { recursive: true }),
  };
}
