import { Presence, type Activity } from '@oguard/store';

/** Time for a cancelled process to write its error and its logs, which a purge must not come before. */
const LAST_WORDS_MS = 2000;

/** Does work that `status` shows and `cancel` waits for. */
export async function whilePresent<T>(
  stateDir: string,
  activity: Activity,
  work: (presence: Presence) => Promise<T>,
): Promise<T> {
  const presence = new Presence(stateDir, activity);
  try {
    return await work(presence);
  } finally {
    if (presence.isDismissed) setTimeout(() => presence.end(), LAST_WORDS_MS).unref();
    else presence.end();
  }
}
