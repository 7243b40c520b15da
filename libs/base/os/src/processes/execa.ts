// execa starts the commands of a check. It loads on first use, so that a hook or a cached check never pays for it.
// What those start themselves, such as git and the worker, goes through node:child_process.
import type { ExecaMethod } from 'execa';

/** A child gets exactly the variables that it is given, and a failure is a result, not an exception. A `Tether` does the cleaning up. */
const DEFAULTS = { extendEnv: false, reject: false, cleanup: false, stripFinalNewline: false, verbose: 'none' } as const;

export async function loadExeca(): Promise<ExecaMethod<typeof DEFAULTS>> {
  const { execa } = await import('execa');
  return execa(DEFAULTS);
}
