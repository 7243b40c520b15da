import { runTask } from '@oguard/runner';

export default async function runCheck(options: { key: string }, context: { root: string }): Promise<{ success: boolean }> {
  return { success: await runTask(context.root, options.key) };
}
