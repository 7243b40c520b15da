// An adapter and a provider: each folder with a `unit.txt` is a unit, and its `*.test.sh` files are its tests.
import { posix } from 'node:path';
import { definePlugin } from 'oguard/sdk';

export default definePlugin({
  name: 'shell-tests',
  capabilities: ['read', 'spawn'],
  adapter: {
    discover: ({ files, read }) => ({
      units: files
        .filter((path) => posix.basename(path) === 'unit.txt')
        .map((manifest) => {
          const root = posix.dirname(manifest);
          const tests = files.filter((path) => posix.dirname(path) === root && path.endsWith('.test.sh'));
          return {
            name: posix.basename(root),
            root,
            // The file lists the units that this one uses.
            dependencies: read(manifest).split(/\s+/).filter(Boolean),
            checks: [
              {
                kind: 'test',
                provider: 'sh',
                tests,
                line: 'for t in *.test.sh; do sh -e "$t" || exit; done',
                focus: 'sh -e {file}',
              },
            ],
          };
        }),
    }),
  },
  providers: {
    sh: {
      async run({ cwd }, files, { exec }) {
        const reports = [];
        for (const file of files) {
          const { exitCode, stderr } = await exec(['sh', '-e', posix.basename(file)], { cwd });
          const errors = exitCode === 0 ? [] : [{ message: stderr || `It ended with status ${exitCode}.` }];
          const test = { path: [posix.basename(file, '.test.sh')], status: exitCode === 0 ? 'passed' : 'failed', errors };
          reports.push({ file, tests: [test], errors: [] });
        }
        return { files: reports };
      },
    },
  },
});
