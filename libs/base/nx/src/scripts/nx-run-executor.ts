// Nx forks this for each task in place of its own script, which would load Nx again only to call our one executor.
import { loadBundled } from '@oguard/os';

type Executor = (options: object, context: { root: string }) => Promise<{ success: boolean }>;

const executor = (loadBundled('run-check.cjs') as { default: Executor }).default;

process.once('message', ({ overrides }: { overrides: object }) => {
  executor(overrides, { root: process.env.NX_WORKSPACE_ROOT! }).then(
    ({ success }) => process.exit(success ? 0 : 1),
    (error: unknown) => process.stderr.write(`${String(error)}\n`, () => process.exit(1)),
  );
});
