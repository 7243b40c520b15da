import type { HookEvent } from '@oguard/model';
import { Gate, type Watcher, type WatcherState } from './watcher.ts';

export class DangerousCommandGuard implements Watcher {
  readonly id = 'dangerous-command';
  readonly on = ['tool.before'] as const;
  readonly lane = 'gate';
  readonly cooldownSeconds = 0;

  evaluate(_event: HookEvent, state: WatcherState): Gate | undefined {
    const reason = state.danger();
    return reason === undefined ? undefined : Gate.ask(reason);
  }
}
