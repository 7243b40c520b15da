import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_TIMEOUT_SECONDS } from '@oguard/common';
import { maskComplaint } from '@oguard/masking';
import type { LoadedPlugin } from '@oguard/model';
import { assetsDir, makeTemporaryDir, readJson, removeDir, runShell, scriptEnvironment } from '@oguard/os';
import { clip, shellJoin } from '@oguard/util';
import { pathsOf, writeCode, type PluginPlace } from './code.ts';
import type { Questions, Reply } from './protocol.ts';
import { sandboxed } from './sandbox.ts';

const SECONDS: Record<keyof Questions, number> = { describe: 10, rules: 10, discover: 60, run: DEFAULT_TIMEOUT_SECONDS };

/** One call, in a process of its own. It throws with what a person should be told. */
export async function askPlugin<Op extends keyof Questions>(
  plugin: Omit<LoadedPlugin, 'stamp'>,
  { dir, home }: PluginPlace,
  op: Op,
  given: Questions[Op][0],
): Promise<Questions[Op][1]> {
  const outer = makeTemporaryDir(home);
  // Apart from its scratch folder, so that it cannot write through the links there.
  const codeDir = plugin.tree && makeTemporaryDir(home);
  try {
    const { capabilities, files, tree } = plugin;
    const code =
      files && tree && codeDir
        ? writeCode(files, tree, home, codeDir, capabilities.includes('read'))
        : pathsOf(plugin, { dir, home });
    writeFileSync(
      join(outer, 'request.json'),
      JSON.stringify({ entry: code[0], dir, home, scratch: join(outer, 'scratch'), op, given }),
    );
    const words = sandboxed({ capabilities, code, dir, home, scratch: outer }, [join(assetsDir(), 'plugin-host.cjs'), outer]);
    // The programs that it starts need the environment. Otherwise that holds only secrets.
    const env = capabilities.includes('spawn') ? scriptEnvironment(dir) : { PATH: process.env.PATH };
    const run = await runShell(`exec ${shellJoin(words)}`, {
      cwd: outer,
      ownSandbox: true,
      env: { ...env, TMPDIR: outer, NODE_OPTIONS: undefined },
      timeoutMs: SECONDS[op] * 1000,
    });
    const reply = readJson(join(outer, 'reply.json')) as Reply | undefined;
    if (reply && 'answer' in reply) return reply.answer as Questions[Op][1];
    const crash = clip(/^\w*Error.*/m.exec(run.output)?.[0] ?? `it ended with status ${run.exitCode} and no answer`, 200);
    const why = reply?.error ?? (run.ending === 'timeout' ? `it gave no answer within ${SECONDS[op]} s` : crash);
    throw new Error(maskComplaint(why.replaceAll(`${dir}/`, ''), home));
  } finally {
    removeDir(outer);
    if (codeDir) removeDir(codeDir);
  }
}
