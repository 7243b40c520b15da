// A custom coverage provider, which is the one way into Vitest's workers that needs no change to its config.
import { fileURLToPath } from 'node:url';
import { Capture } from '../../../execution/capture.ts';

interface WorkerState {
  filepath?: string;
  evaluatedModules?: { getModuleById(id: string): { meta?: { sourceMap?: string } } | undefined };
}

const capture = new Capture();
const nothing = (): void => {};

export default {
  startCoverage: (): void => capture.start(),
  takeCoverage(): void {
    const worker = (globalThis as { __vitest_worker__?: WorkerState }).__vitest_worker__;
    // Vitest 5 keeps a module's source map beside its code.
    const idOf = (url: string): string => (url.startsWith('file:') ? fileURLToPath(url) : url);
    capture.take(worker?.filepath, (url) => worker?.evaluatedModules?.getModuleById(idOf(url))?.meta?.sourceMap);
  },
  stopCoverage: (): void => capture.stop(),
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
