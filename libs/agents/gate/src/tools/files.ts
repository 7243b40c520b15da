import { Options } from '@oguard/shell';
import { judgeDeletion } from '../disk/deletion.ts';
import { kindOf } from '../disk/files.ts';
import { targetsOf } from '../disk/paths.ts';
import { naming, type Family, type Tool } from './tool.ts';

const remover =
  (recursiveWith: string | true, valued = ''): Tool =>
  (call, context) => {
    const options = new Options(call.args, valued);
    if (options.has('--help --version --dry-run')) return undefined;
    return judgeDeletion(options.operands, call, context, { recursive: recursiveWith === true || options.has(recursiveWith) });
  };

const rsync: Tool = (call, context) => {
  const options = new Options(call.args, '-e --rsh --exclude --include --filter -f --exclude-from');
  const [source = '', destination = ''] = options.operands.slice(-2);
  if (options.has('-n --dry-run --help') || !call.args.some((arg) => /^--del(ete|$)/.test(arg))) return undefined;
  if (/^[^/]+:/.test(destination))
    return naming('Deletes the files on the other machine that the source lacks {}.', [destination]);
  const mirror = /\/\.?$|^\.$/.test(source) ? destination : `${destination}/${source.split('/').at(-1)}`;
  if (targetsOf(mirror, call, context).every(({ path, where }) => where === 'here' && !kindOf(path))) return undefined;
  return judgeDeletion([`${mirror}/`], call, context, { recursive: true, verb: 'Overwrites or deletes' });
};

export const FILES: Family = {
  'rm grm unlink': remover('-r -R --recursive'),
  'rimraf del del-cli premove': remover(true),
  'shred srm': remover('-r', '-n -s'),
  rsync,
  tar: (call, context) => {
    const options = new Options(call.args, '-f --file');
    const discarded = call.args.includes('/dev/null') && options.has('--remove-files');
    return discarded
      ? judgeDeletion(
          options.operands.filter((path) => path !== '/dev/null'),
          call,
          context,
          { recursive: true },
        )
      : undefined;
  },
};
