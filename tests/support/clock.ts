// Some answers are about "today", and must not depend on when the tests run.
import { join } from 'node:path';

/** A time zone in which it is about noon at that moment, so that no test runs into midnight. */
export function zoneAtNoon(at) {
  const behind = new Date(at).getUTCHours() - 12;
  return `Etc/GMT${behind < 0 ? '' : '+'}${behind}`;
}

/** The environment for a Node process whose clock starts at that moment. */
export function clockAt(repo, at) {
  repo.write({
    '../clock.cjs': `const { now } = Date;
const shift = ${at} - now();
Date.now = () => now() + shift;
globalThis.Date = new Proxy(Date, { construct: (Real, args) => new Real(...(args.length > 0 ? args : [Date.now()])) });`,
  });
  return { TZ: zoneAtNoon(at), NODE_OPTIONS: `--require ${join(repo.outside, 'clock.cjs')}` };
}
