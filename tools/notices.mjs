// A plugin for the bundler that writes dist/NOTICES.txt: the licence of each package whose code is in dist.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './scratch.mjs';

const HEADING = `oguard includes code from the packages below, under their own licences.
Those in dist/vendor are copies, less the files that it does not need, whose requests for one another were made relative paths.
The imports in Nx were also changed to load on first use.`;

function noticeOf(dir) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'));
  const texts = readdirSync(dir)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(dir, file), 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} names no licence, so it cannot be bundled.`);
  const credit = `The package has no licence file.${author ? ` Its author is ${author.name ?? author}.` : ''}`;
  return [`${name} ${version}${license ? ` (${license})` : ''}`, ...(texts.length > 0 ? texts : [credit])].join('\n\n');
}

/** Give the one plugin to every build. `copied` are the folders of packages that are shipped unbundled. */
export function notices(copied) {
  const found = new Map(copied.map((dir) => [dir, noticeOf(dir)]));
  return {
    name: 'notices',
    writeBundle(_, bundle) {
      for (const [id, { renderedLength }] of Object.values(bundle).flatMap(({ modules }) => Object.entries(modules ?? {}))) {
        // The checkout itself may lie in a node_modules folder, where Bun builds it.
        const path = id.startsWith(ROOT) ? id.slice(ROOT.length) : id;
        const inner = /^.*[/\\]node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/.exec(path)?.[0];
        const dir = inner && id.slice(0, id.length - path.length) + inner;
        if (dir && renderedLength > 0 && !found.has(dir)) found.set(dir, noticeOf(dir));
      }
      const sections = [HEADING, ...new Set([...found.values()].toSorted((a, b) => (a < b ? -1 : 1)))];
      writeFileSync(join(ROOT, 'dist/NOTICES.txt'), `${sections.join(`\n\n${'='.repeat(80)}\n\n`)}\n`);
    },
  };
}
