// A custom coverage provider, which is the one way into Vitest's workers that needs no change to its config.
import { Capture } from '@oguard/records';

const capture = new Capture();
const nothing = (): void => {};

export default {
  startCoverage: (): void => capture.start(),
  takeCoverage: (): void =>
    capture.take((globalThis as { __vitest_worker__?: { filepath?: string } }).__vitest_worker__?.filepath),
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
