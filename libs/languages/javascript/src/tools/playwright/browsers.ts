// What Playwright says when this machine lacks a browser.
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Obstacle } from '@oguard/model';
import { namesIn, noteRead } from '@oguard/os';

const NOT_THERE = /Executable doesn't exist at|distribution '[\w-]+' is not found|because executable doesn't exist/;
const LACKS_LIBRARIES = /Host system is missing dependencies to run browsers/;

export function missingBrowserIn(message: string): Obstacle | undefined {
  if (!NOT_THERE.test(message) && !LACKS_LIBRARIES.test(message)) return undefined;
  const [reason, step] = NOT_THERE.test(message)
    ? ['The browser that Playwright needs is not installed', 'install']
    : ['This system lacks the libraries that Playwright needs to start a browser', 'install-deps'];
  return { reason, nextAction: `Ask the user to run \`npx playwright ${step}\`.`, inSetup: true };
}

/** For a command that runs whole. Playwright numbers its failures, and each of them must be for want of a browser. */
export function onlyLacksBrowser(output: string): Obstacle | undefined {
  const obstacles = output
    .split(/^ {2}\d+\) /m)
    .slice(1)
    .map(missingBrowserIn);
  return obstacles.includes(undefined) ? undefined : obstacles[0];
}

/** A config may name a browser of the system's, so only a run can tell that there is none. */
export function noBrowserInstalled(): string | undefined {
  const { PLAYWRIGHT_BROWSERS_PATH: chosen, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  // They are then inside its package.
  if (chosen === '0') return undefined;
  const usual = process.platform === 'darwin' ? join(homedir(), 'Library/Caches') : XDG_CACHE_HOME || join(homedir(), '.cache');
  const folder = chosen || join(LOCALAPPDATA ?? usual, 'ms-playwright');
  const hasOne = namesIn(noteRead(folder)).some((name) => /^(chromium|firefox|webkit)/.test(name));
  return hasOne ? undefined : 'Playwright has no browser of its own installed here';
}
