// What the adapter sees, held in memory. Paths in `onDisk` are ignored by git, or absolute.
export function viewOf(tracked: Record<string, string>, onDisk: Record<string, string> = {}, python = '3.11.2') {
  const all = { ...tracked, ...onDisk };
  return {
    dir: '/repo',
    home: '/repo',
    scratch: '/scratch',
    files: Object.keys(tracked),
    read: (path) => tracked[path],
    readOnDisk: (path) => all[path],
    has: (path) => Object.keys(all).some((each) => `${each}/`.startsWith(`${path}/`)),
    exec: async () => ({ exitCode: 0, stdout: `Python ${python}\n`, stderr: '' }),
  };
}
