/** The arguments with which `unshare` runs the command after them in a network namespace that has loopback alone. */
export const LOOPBACK_ALONE = [
  '--net',
  ...(process.getuid() === 0 ? [] : ['--map-root-user']),
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
];
