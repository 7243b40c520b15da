// A process of the `ExecutorPool`. It calls our one executor for each message, and leaves once the pool has let it go.
import { loadBundled } from '@oguard/os';
import type { TaskEnding } from '../load.ts';

type Executor = (options: object, context: { root: string }) => Promise<{ success: boolean }>;

const executor = (loadBundled('run-check.cjs') as { default: Executor }).default;
const root = process.cwd();
let isBusy = false;

async function run(options: object): Promise<TaskEnding> {
  try {
    const { success } = await executor(options, { root });
    return { code: success ? 0 : 1, terminalOutput: '' };
  } catch (error) {
    return { code: 1, terminalOutput: String(error) };
  }
}

async function answer(options: object): Promise<void> {
  isBusy = true;
  const ending = await run(options);
  isBusy = false;
  if (!process.connected) process.exit(0);
  process.send?.(ending, () => {});
}

process.on('message', (options: object) => void answer(options));
// A task that is still running sees that it is an orphan, and first ends its command.
process.on('disconnect', () => {
  if (!isBusy) process.exit(0);
});
