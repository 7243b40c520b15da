// Disks, permissions and the machine itself.
import { resolve } from 'node:path';
import { Options } from '@oguard/shell';
import { targetsOf } from '../disk/paths.ts';
import { shown, zoneOf } from '../disk/zones.ts';
import { firstReason, naming, subcommands, type Family, type Tool } from './tool.ts';

const LOCKS_OUT = /^0*[0-3]?[0-7]{2}$|^0+$|^[au]*-\w*r/;
const OPENS_UP = /^0?[0-7][0-7][2367]$|^[ugo]*[ao][ugo]*[+=]\w*w/;

const permissions: Tool = (call, context) => {
  const options = new Options(call.args);
  const [mode = '', ...paths] = options.operands;
  const recursive = options.has('-R --recursive');
  const drastic = call.program === 'chmod' && (LOCKS_OUT.test(mode) || OPENS_UP.test(mode));
  if (!recursive && !drastic) return undefined;
  return firstReason(
    paths.flatMap((path) => targetsOf(path, call, context, true)),
    ({ path, where }) => {
      const what = call.program === 'chmod' ? 'permissions' : 'owner';
      if (where !== 'here')
        return recursive && /^.?\/\*?$/.test(path) ? `Replaces the ${what} of what may be the whole file system.` : undefined;
      const zone = zoneOf(path, context);
      const name = shown(path, context);
      const isRoot = path === context.landmarks.root;
      const tidying = name.startsWith('~/') && !drastic;
      const asks = isRoot ? drastic && recursive : zone.kind === 'vital' || (zone.kind === 'outside' && !tidying);
      return asks
        ? `Replaces the ${what} of ${recursive ? 'everything in ' : ''}${isRoot ? 'the repository' : name}, with no record of what was there.`
        : undefined;
    },
  );
};

/** Erases the device that it is given. An image file is no loss. */
const erases =
  (condition: { with?: RegExp; unless?: RegExp } = {}): Tool =>
  ({ args }, { holes }) => {
    const devices = args.filter((arg) => /^(\/dev\/|\$)/.test(holes.show(arg)));
    const line = args.join(' ');
    if (devices.length === 0 || condition.with?.test(line) === false || condition.unless?.test(line)) return undefined;
    return naming('Erases or repartitions a disk {}, losing the files on it.', devices);
  };

const crontab: Tool = ({ args, stdin, cwd }, { holes, written }) => {
  const options = new Options(args, '-u');
  if (options.has('-r')) return "Deletes every scheduled job in the user's crontab.";
  const [file = '-'] = options.operands;
  const table = file === '-' ? stdin : written.get(resolve(cwd, file));
  const keepsOld = /\$\((crontab|sed|awk)\)|grep/.test(holes.show(table ?? ''));
  return options.has('-l -e --help') || (options.operands.length === 0 && stdin === undefined) || keepsOld
    ? undefined
    : "Replaces every scheduled job in the user's crontab.";
};

const STOPS = 'Stops the machine, ending every session and losing unsaved work.';

export const MACHINE: Family = {
  'chmod chown chgrp': permissions,
  'mkfs mke2fs mkswap blkdiscard pvremove lvremove': erases(),
  wipefs: erases({ with: /(^| )(-\w*[ao]|--all)/, unless: /(^| )(-n|--no-act)/ }),
  'fdisk sfdisk gdisk sgdisk parted': erases({ unless: /(^| )(-l|--list|-p|--print|print|-d|--dump)( |$)/ }),
  cryptsetup: erases({ with: /luksFormat|erase/i }),
  diskutil: subcommands(['erase\\w+|partitionDisk|zeroDisk|secureErase|reformat', 'Erases a disk, losing the files on it.']),
  'format-volume clear-disk remove-partition': subcommands(['', 'Erases a disk, losing the files on it.']),
  'zfs zpool': subcommands(['destroy', 'Destroys a pool or dataset {}, with its files.', { unless: / -\w*n/ }]),
  crontab,
  'shutdown reboot poweroff halt': subcommands(['', STOPS, { unless: /(^| )-c( |$)/ }]),
  shutdown: ({ args }) => (args.includes('-h') ? STOPS : undefined),
  systemctl: subcommands(['poweroff|reboot|halt', STOPS]),
  kill: ({ args }) =>
    args.length > 1 && args.at(-1) === '-1' ? 'Ends every process of the user, losing unsaved work.' : undefined,
  'userdel deluser': subcommands(['', 'Deletes a user account {}.']),
  'iptables ip6tables': subcommands(['', "Erases the firewall's rules.", { with: /(^| )(-F|--flush)( |$)/ }]),
  gpg: subcommands(['', 'Deletes a private key for good.', { with: /--delete-secret/ }]),
};
