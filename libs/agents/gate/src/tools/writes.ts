import { basename, resolve } from 'node:path';
import { hasHole, Options, type Call, type Write } from '@oguard/shell';
import type { ShellContext } from '../context.ts';
import { judgeDeletion, SETTINGS } from '../disk/deletion.ts';
import { kindOf, readText, statOf } from '../disk/files.ts';
import { judgeHookOverwrite, judgeHookRemoval } from '../disk/hook-files.ts';
import { targetsOf } from '../disk/paths.ts';
import { lossOf, unsavedWork } from '../disk/work.ts';
import { LITTER, PRECIOUS, shown, zoneOf } from '../disk/zones.ts';
import { firstReason, type Family, type Tool } from './tool.ts';

const SETTINGS_FILE = /^(~\/\.\w+|\/etc\/\w+|.*\/(config|credentials|authorized_keys))$/;
const DISK = /^\/dev\/((s|h|v|xv)d[a-z]|nvme\d|mmcblk\d|r?disk|mapper\/|md\d|dm-\d)/;

/** Writing a file's new text is how agents edit, so in a worktree only a write that cannot be an edit is a loss. */
type Content = 'nothing' | 'unrelated' | 'text';

const BACKUP = /\.(bak|backup|orig|old|new|tmp|save)\b|~$/;

/** `newText` gives what is written, where that can be told. */
function judgeOverwrite(
  arg: string,
  content: Content,
  call: Call,
  context: ShellContext,
  newText?: () => string | undefined,
): string | undefined {
  if (DISK.test(arg)) return `Overwrites the disk ${context.holes.show(arg).split('$')[0]}, and every file on it.`;
  if (/^\/(dev|proc|sys)\//.test(arg)) return undefined;
  const verb = content === 'nothing' ? 'Empties' : 'Overwrites';
  const known = context.holes.fill(arg).filter((path) => !hasHole(path));
  return firstReason(
    known.flatMap((path) => targetsOf(path, call, context, true)),
    ({ path, where }) => {
      if (where !== 'here' || LITTER.test(path)) return undefined;
      const ofHooks = judgeHookOverwrite(path, () => (content === 'nothing' ? '' : newText?.()), context);
      if (ofHooks !== undefined || context.written.has(path)) return ofHooks;
      const stats = statOf(path);
      const name = shown(path, context);
      const holdsSomething = stats ? stats.isFile() && stats.size > 0 : SETTINGS.test(name) && SETTINGS_FILE.test(name);
      if (!holdsSomething) return undefined;
      const zone = zoneOf(path, context);
      if (zone.kind === 'outside') {
        const isEdit =
          content === 'text' &&
          context.place.root === undefined &&
          !name.startsWith('~/.') &&
          path.startsWith(`${context.place.cwd}/`);
        return isEdit ? undefined : `${verb} ${name}, which is outside the repository, so git cannot restore it.`;
      }
      if (zone.kind !== 'worktree' || (content === 'text' && !PRECIOUS.test(path))) return undefined;
      const lost = unsavedWork(zone.top, context)?.filter((change) => change.path === path) ?? [];
      return lossOf(
        verb,
        lost.filter(({ kind }) => content === 'nothing' || kind === 'edited' || PRECIOUS.test(path)),
        context,
      );
    },
  );
}

export function judgeRedirect({ target, text, call }: Write, context: ShellContext): string | undefined {
  // The shell empties the file before `sort f > f` can read it.
  const readsIt =
    /^(cat|sort|uniq|sed|awk|jq|grep|head|tail|cut)$/.test(call.program) &&
    call.args.some((arg) => resolve(call.cwd, arg) === resolve(call.cwd, target));
  const oldVersion = call.program === 'git' && call.args[0] === 'show' && call.args.some((arg) => arg.includes(':'));
  const short = /^(echo|printf)$/.test(call.program) && !hasHole(text) && !text.trim().includes('\n');
  return judgeOverwrite(
    target,
    readsIt || text.trim() === '' ? 'nothing' : short || oldVersion ? 'unrelated' : 'text',
    call,
    context,
    () => text,
  );
}

const copy: Tool = (call, context) => {
  const options = new Options(call.args, '-t --target-directory -S');
  const sources = [...options.operands];
  const destination = options.value('-t --target-directory') ?? sources.pop();
  if (destination === undefined || options.has('-n --no-clobber -b --backup --help')) return undefined;
  if (call.program === 'ln' && !options.has('-f --force')) return undefined;
  if (call.program === 'mv' && destination === '/dev/null') return judgeDeletion(sources, call, context, { recursive: true });
  const pathsOf = (source: string): string[] =>
    targetsOf(source, call, context).flatMap(({ path, where }) => (where === 'here' ? path : []));
  const ofHooks = call.program === 'mv' ? judgeHookRemoval(sources.flatMap(pathsOf), context) : undefined;
  if (ofHooks !== undefined) return ofHooks;
  const textOf = (source: string): string | undefined => {
    const [path] = pathsOf(source);
    // An earlier program may have changed the source.
    return path && (context.written.get(path) ?? (context.busy ? undefined : readText(path)));
  };
  const folder = targetsOf(destination, call, context, true).some(({ path }) => kindOf(path) === 'folder');
  // Unlike `cp`, these replace a link and leave what it points to.
  if (call.program !== 'cp' && !folder && targetsOf(destination, call, context).every(({ path }) => kindOf(path) === 'link'))
    return undefined;
  const contentOf = (source: string): Content => {
    if (source === '/dev/null') return 'nothing';
    const inWorktree = targetsOf(source, call, context).some(
      ({ path }) => kindOf(path) && !context.written.has(path) && zoneOf(path, context).kind === 'worktree',
    );
    return inWorktree && !BACKUP.test(source) ? 'unrelated' : 'text';
  };
  return firstReason(sources, (source) =>
    judgeOverwrite(folder ? `${destination}/${basename(source)}` : destination, contentOf(source), call, context, () =>
      textOf(source),
    ),
  );
};

export const WRITES: Family = {
  'cp mv ln': copy,
  tee: (call, context) => {
    const options = new Options(call.args);
    return options.has('-a --append')
      ? undefined
      : firstReason(options.operands, (file) => judgeOverwrite(file, 'text', call, context, () => call.stdin));
  },
  truncate: (call, context) => {
    const options = new Options(call.args, '-s --size -r');
    if (options.value('-s --size')?.startsWith('+')) return undefined;
    return firstReason(options.operands, (file) => judgeOverwrite(file, 'nothing', call, context));
  },
  dd: (call, context) => {
    const content = call.args.some((arg) => arg.startsWith('if=/dev/')) ? 'nothing' : 'text';
    return firstReason(call.args, (arg) =>
      arg.startsWith('of=') ? judgeOverwrite(arg.slice(3), content, call, context) : undefined,
    );
  },
};
