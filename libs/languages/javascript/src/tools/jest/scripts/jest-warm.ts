// Jest loads this as its sequencer, which is shown every test file, and as a reporter, which is given the global config.
// Neither is part of a project's config, so transformed modules have the same keys as in a fresh run.
import { serveWarm } from '../../serve-warm.ts';
import type { GlobalConfig, Test } from '../warm/loaded.ts';
import { Runs } from '../warm/runs.ts';

let tests: Test[] = [];

export default class WarmJest {
  constructor(private readonly globalConfig: GlobalConfig) {}

  sort(all: Test[]): Test[] {
    return (tests = all);
  }

  /** It never lets Jest's own run begin. */
  onRunStart(): Promise<never> {
    const reporters = this.globalConfig.reporters.filter(([path]) => !path.endsWith('jest-warm.mjs'));
    const runs = new Runs({ ...this.globalConfig, reporters }, tests);
    serveWarm((request, cancelled) => runs.run(request, cancelled));
    return new Promise(() => {});
  }
}
