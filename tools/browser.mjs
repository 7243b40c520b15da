// The Chromium that the page's tests and benchmark drive.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const onPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find((path) => existsSync(path));

function findOrInstall() {
  const found = process.env.CHROMIUM || onPath('chromium', 'chromium-browser', 'google-chrome');
  if (found) return found;
  if (process.getuid() !== 0 || !onPath('apt-get'))
    throw new Error('Chromium was not found. Run `sudo apt-get install chromium`, or set CHROMIUM to its path.');
  execSync('apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-liberation', {
    stdio: 'inherit',
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
  return onPath('chromium');
}

/** No name resolves, so the browser can reach nothing but this machine. */
export const launchOptions = () => ({
  executablePath: findOrInstall(),
  args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});

export const launchBrowser = () => chromium.launch(launchOptions());
