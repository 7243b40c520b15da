// A custom coverage provider, which is the one way into Vitest's workers that needs no change to its config.
import { fileURLToPath } from 'node:url';
import { Capture } from '../../../execution/capture.ts';
import { followTasks } from '../follow-tasks.ts';

interface WorkerState {
  filepath?: string;
  ctx?: { projectName?: string };
  environment?: { name?: string };
  evaluatedModules?: { getModuleById(id: string): { meta?: { sourceMap?: string } } | undefined };
}

// It is made now, before a test can replace the environment.
let capture = new Capture();
let finished = (): number[] => [];
const nothing = (): void => {};
const workerState = (): WorkerState | undefined => (globalThis as { __vitest_worker__?: WorkerState }).__vitest_worker__;

export default {
  startCoverage(): void {
    capture.start();
    finished = followTasks(workerState() ?? {}, capture);
  },
  takeCoverage(): void {
    const worker = workerState();
    const idOf = (url: string): string => (url.startsWith('file:') ? fileURLToPath(url) : url);
    capture.take({
      file: worker?.filepath,
      pipeline: `${worker?.ctx?.projectName} ${worker?.environment?.name}`,
      finished: finished(),
      // Vitest 5 keeps a module's source map beside its code.
      mapOf: (url) => worker?.evaluatedModules?.getModuleById(idOf(url))?.meta?.sourceMap,
    });
  },
  stopCoverage(): void {
    capture.stop();
    capture = new Capture();
  },
  getProvider(): object {
    let options: object | undefined;
    return {
      name: 'oguard',
      initialize: (vitest: { config: { coverage: object } }): void => void (options = vitest.config.coverage),
      resolveOptions: (): object | undefined => options,
      clean: nothing,
      onAfterSuiteRun: nothing,
      generateCoverage: nothing,
      reportCoverage: nothing,
    };
  },
};
