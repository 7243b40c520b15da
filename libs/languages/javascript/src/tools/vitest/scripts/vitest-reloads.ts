// Runs in Vitest's worker as each load of a test file begins. The worker goes through a list of files, with new modules for
// each, so adding the same file to that list makes it load the file again.
import { forgetRequired } from '../../../experiments/leftovers.ts';
import { probesHere } from '../../../experiments/probes.ts';
import { patternFor } from '../../../experiments/protocol.ts';
import { mayStay, Stay } from '../../../experiments/stay.ts';

interface Worker {
  ctx: { files: unknown[] };
  config: { testNamePattern?: RegExp | undefined };
}

type Vi = Record<'useRealTimers' | 'unstubAllGlobals' | 'unstubAllEnvs', () => void>;
type RunFiles = (method: 'run', worker: Worker) => Promise<void>;

const probes = probesHere();
const worker = Reflect.get(globalThis, '__vitest_worker__') as Worker;
const { files } = worker.ctx;
const ownPattern = worker.config.testNamePattern;
let stay: Stay | undefined;

/** A setup file that throws keeps the test file from loading, and the run ends with that. */
function leave(): never {
  throw new Error('No further load is wanted');
}

/** Vitest 3 goes through a copy of the list. So its run is begun anew from inside, with the list itself. */
async function restart(runFiles: RunFiles): Promise<never> {
  files.splice(0, 1, typeof files[0] === 'string' ? { filepath: files[0] } : files[0]);
  Object.defineProperty(files, 'map', { value: () => files });
  await runFiles('run', worker);
  leave();
}

export async function beginLoad(vi: Vi, runFiles?: RunFiles): Promise<void> {
  if (stay) {
    vi.useRealTimers();
    vi.unstubAllGlobals();
    vi.unstubAllEnvs();
    if (!(await stay.next())) leave();
    forgetRequired(__filename);
  }
  probes.beginFile(Reflect.get(worker, 'filepath') as string);
  const { only } = probes.trial!;
  if (probes.trial!.stays) worker.config.testNamePattern = only ? new RegExp(patternFor(only)) : ownPattern;
  if (!stay && !mayStay(probes, globalThis)) return;
  if (runFiles && !Object.hasOwn(files, 'map')) await restart(runFiles);
  stay ??= new Stay(probes, globalThis);
  files.push(files[0]);
}
