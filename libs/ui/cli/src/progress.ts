import { isCi } from '@oguard/os';
import { BEFORE_PROGRESS, progressText } from '@oguard/views';

const REDRAW_MS = 250;
const LOG_MS = 30_000;

export interface Progress {
  update(this: void, finished: number, planned: number): void;
  clear(): void;
}

/** Says how far long work is: on a terminal in one line that leaves no trace, and in CI's log now and then. */
export function progressLine(firstState = BEFORE_PROGRESS): Progress {
  const { stderr } = process;
  const redraws = stderr.isTTY && process.env.TERM !== 'dumb';
  const started = Date.now();
  let state = firstState;
  let shown = false;
  const draw = (): void => {
    const text = `${state}, ${Math.floor((Date.now() - started) / 1000)} s`;
    // A line that wrapped could not be wiped.
    stderr.write(redraws ? `\r\u001B[K${text.slice(0, (stderr.columns || Infinity) - 1)}` : `oguard: ${text}\n`);
    shown = redraws;
  };
  const timer = stderr.isTTY || isCi() ? setInterval(draw, redraws ? REDRAW_MS : LOG_MS).unref() : undefined;
  return {
    update(finished, planned) {
      state = progressText(finished, planned);
      if (redraws) draw();
    },
    clear() {
      clearInterval(timer);
      if (shown) stderr.write('\r\u001B[K');
      shown = false;
    },
  };
}

/** For `install` and `doctor`, which take some seconds to try the commands. */
export function whileTrying<T>(work: Promise<T>): Promise<T> {
  const progress = progressLine('Trying the commands');
  return work.finally(() => progress.clear());
}
