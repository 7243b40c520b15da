import type { HookEvent } from '@oguard/model';
import { isGuardFile, isProse, listed } from '@oguard/util';
import { Inject, Notify, type Watcher, type WatcherState } from './watcher.ts';

/** The model is nudged first, since it can verify and the user can only ask it to. */
export class UnvalidatedCompletionNudge implements Watcher {
  readonly id = 'unvalidated-completion';
  readonly on = ['stop'] as const;
  readonly lane = 'observer';
  readonly cooldownSeconds = 900;

  evaluate(event: HookEvent, state: WatcherState): Inject | Notify | undefined {
    if (event.type !== 'stop' || !(state.hasInjected() || state.claimsDone()) || state.isVerified()) return undefined;
    const files = state.changedInRound().filter((path) => !isProse(path) && !isGuardFile(path));
    if (files.length === 0) return undefined;
    return state.hasInjected()
      ? new Notify(`The agent was asked to verify its change to ${listed(files)}, and finished without doing so.`)
      : new Inject(
          `You say that it is done, but nothing has verified ${listed(files)} since your last edit. Run the tests or the build, or look at it in a browser, and then conclude. If you cannot, say that it is unverified.`,
        );
  }
}
