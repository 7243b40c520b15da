import { judgeDeletion } from '../disk/deletion.ts';
import { kindOf } from '../disk/files.ts';
import { targetsOf } from '../disk/paths.ts';
import { Options } from '../syntax/options.ts';
import { naming, type Family, type Tool } from './tool.ts';

const remover =
  (recursiveWith: string | true, valued = ''): Tool =>
  (call, scene) => {
    const options = new Options(call.args, valued);
    if (options.has('--help --version --dry-run')) return undefined;
    return judgeDeletion(options.operands, call, scene, { recursive: recursiveWith === true || options.has(recursiveWith) });
  };

const rsync: Tool = (call, scene) => {
  const options = new Options(call.args, '-e --rsh --exclude --include --filter -f --exclude-from');
  const [source = '', destination = ''] = options.operands.slice(-2);
  if (options.has('-n --dry-run --help') || !call.args.some((arg) => /^--del(ete|$)/.test(arg))) return undefined;
  if (/^[^/]+:/.test(destination))
    return naming('Deletes the files on the other machine that the source lacks {}.', [destination]);
  const mirror = /\/\.?$|^\.$/.test(source) ? destination : `${destination}/${source.split('/').at(-1)}`;
  if (targetsOf(mirror, call, scene).every(({ path, where }) => where === 'here' && !kindOf(path))) return undefined;
  return judgeDeletion([`${mirror}/`], call, scene, { recursive: true, verb: 'Overwrites or deletes' });
};

export const FILES: Family = {
  'rm grm unlink': remover('-r -R --recursive'),
  'rimraf del del-cli premove': remover(true),
  'shred srm': remover('-r', '-n -s'),
  rsync,
  tar: (call, scene) => {
    const options = new Options(call.args, '-f --file');
    const discarded = call.args.includes('/dev/null') && options.has('--remove-files');
    return discarded
      ? judgeDeletion(
          options.operands.filter((path) => path !== '/dev/null'),
          call,
          scene,
          { recursive: true },
        )
      : undefined;
  },
};
