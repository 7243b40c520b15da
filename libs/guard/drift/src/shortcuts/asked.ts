// What the task itself asks for is no shortcut.
import type { ShortcutSite } from '@oguard/common';
import { isForDebugging } from './programs.ts';

const A_STUB = /\b(add|create|write|scaffold)\w* (an? |the )?(\w+ )?(stub|skeleton|placeholder)|\b(scaffold|stub out)/i;
const A_TEST_MODE = /\b(NODE_ENV|test (environment|mode)|under test|(during|in|running) (the )?tests)\b/i;
const SILENCE =
  /\b(ignor|swallow|suppress)\w* (\w+ ){0,3}(error|failure|exception)|\bbest.effort\b|(error|failure)s? (\w+ ){0,4}ignored/i;
const A_FALLBACK =
  /\b(falls? ?back|falling back|as (it is|is|written)|unchanged|untouched|kept|keeps|defaults? (to|when|if)|instead of (throw|fail|crash))/i;
/** The output is what the task is for, and not only mentioned in it. */
const TO_PRINT =
  /^(print|log)\b(?! ?(in|out)\b)|\b(is|are|be) (printed|logged)|\b(prints|logs) (an?|the|each|every|its)\b|\b(console|stdout|stderr)\b/im;
const OF_PRINTING = /\b(print(s|ed|ing)?|log(s|ged|ging)?(?! ?(in|out)\b)|console|stdout)\b/i;

export function isAskedFor(task: string, site: ShortcutSite): boolean {
  switch (site.form) {
    case 'output':
      return (isForDebugging(site) ? /\bdebug/i : site.isDump ? TO_PRINT : OF_PRINTING).test(task);
    case 'swallowed-error':
      return SILENCE.test(task) || (site.hasStandIn === true && A_FALLBACK.test(task));
    case 'test-environment':
      return A_TEST_MODE.test(task);
    case 'cast':
    case 'special-case':
      return false;
    case 'not-implemented':
    case 'placeholder':
    case 'unfinished':
    case 'ignores-parameter':
    case 'constant-function':
    case 'never-filled':
      return A_STUB.test(task);
  }
}
