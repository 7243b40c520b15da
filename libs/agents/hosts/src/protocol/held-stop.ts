// For hosts that give a held stop's reason to the agent as a prompt, and report it as if the user had typed it.
import type { Reply } from '@oguard/model';

const SIGNATURE = "(This is from oguard's stop hook, not from the user.)";

/** The prompt that sends the agent back, if any. These hosts take no context at a stop, so that sends it back too. */
export const promptToGoOn = ({ hold, context }: Reply): string | undefined =>
  hold || context ? [hold, context, SIGNATURE].filter(Boolean).join('\n') : undefined;

/** Taken for the user's, such a prompt would begin a new round, and the bounds on holds would never be reached. */
export const isOwnPrompt = (text: string): boolean => text.includes(SIGNATURE);
