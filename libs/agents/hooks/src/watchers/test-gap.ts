import type { HookEvent, TestGap } from '@oguard/model';
import { isCode, isTestSide, isToolConfig, listed } from '@oguard/util';
import { Notify, Prepare, type Study, type Watcher, type WatcherState } from './watcher.ts';

/** Below this share of tested neighbours, nobody expects a test there. */
const TESTING_CULTURE = 0.2;

const isSource = (path: string): boolean => isCode(path) && !isTestSide(path) && !isToolConfig(path);
const shown = ({ file, symbols }: TestGap): string => (symbols.length > 0 ? `${file} (${listed(symbols)})` : file);

export class TestGapWatcher implements Watcher {
  readonly id = 'test-gap';
  readonly on = ['stop', 'tool.before'] as const;
  readonly lane = 'observer';
  readonly cooldownSeconds = 1800;

  evaluate(event: HookEvent, state: WatcherState): Prepare | undefined {
    const wrapsUp =
      event.type === 'stop'
        ? state.claimsDone() && state.changedInRound().some(isSource)
        : state.commands().some(({ program, args }) => program === 'git' && args.includes('commit')) &&
          state.changedInTask().some(isSource);
    return wrapsUp ? new Prepare(state.tree()) : undefined;
  }

  async homework(study: Study): Promise<Notify | undefined> {
    const gaps = (await study.testGaps()).filter(
      ({ renamed, neighbours: { all, tested } }) => !renamed && tested > 0 && tested >= TESTING_CULTURE * all,
    );
    if (gaps.length === 0) return undefined;
    return new Notify(
      `Behaviour changed in code that no test reaches: ${listed(gaps.map(shown))}.`,
      gaps.map(({ file }) => file).join(),
      {
        label: 'To have the agent draft the tests',
        prompt: `Draft tests for the behaviour that changed in ${listed(gaps.map(shown), 10)}. Follow the tests near it, assert on results, and run them. Leave the code under test as it is.`,
      },
    );
  }
}
