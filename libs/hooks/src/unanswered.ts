// A hook notes an edit as seen, and a finding as told, before it answers. If it never does, the next one makes up for it.
import type { Conversation } from '@oguard/model';
import { isAlive } from '@oguard/system';
import type { Scene } from './scene.ts';

/** Call it in the update that takes the edit or the finding on. */
export function oweAnswer(scene: Scene, conversation: Conversation): void {
  if (!scene.owesAnswer) (conversation.answering ??= []).push(process.pid);
  scene.owesAnswer = true;
}

export function noteAnswered(scene: Scene): void {
  if (scene.owesAnswer)
    scene.update((conversation) => (conversation.answering = conversation.answering?.filter((pid) => pid !== process.pid)));
}

/** True for one hook, once: a check that always outlasts the host's patience must not hold up every tool call. */
export function takeUnanswered(scene: Scene, seen: number[] = []): boolean {
  if (seen.every(isAlive)) return false;
  return scene.update((conversation) => {
    const { answering = [] } = conversation;
    conversation.answering = answering.filter(isAlive);
    if (conversation.answering.length === answering.length) return false;
    conversation.told = [];
    return true;
  });
}
