// Plugins for the bundler that shorten the start of our processes. An agent waits for a hook's twice at every tool.
import { join } from 'node:path';
import { parseSync, Visitor } from 'oxc-parser';
import { ROOT } from './scratch.mjs';

const LAZY_CHILD_PROCESS = '\0lazy-child-process';

/** Loading the real one takes 3 ms, and a hook before a tool seldom starts a process. A name that is missing here fails the build. */
const lazyChildProcess = ['spawn', 'spawnSync', 'fork']
  .map((name) => `export const ${name} = (...args) => require('node:child_process').${name}(...args);`)
  .join('\n');

const NOT_ASCII = /[\u0080-\uFFFF]/;

/** A tag such as `String.raw` would see an escape as it is written. */
function hasTaggedNonAscii({ fileName, code }) {
  let found = false;
  new Visitor({
    TaggedTemplateExpression({ quasi }) {
      found ||= quasi.quasis.some(({ value }) => NOT_ASCII.test(value.raw));
    },
  }).visit(parseSync(fileName, code).program);
  return found;
}

/** One character beyond ASCII makes Node decode the whole file slowly, which takes 4 ms for the hook's. */
const inAscii = (code) =>
  code.replace(/\\[^]|[\u0080-\uFFFF]/g, (text) =>
    NOT_ASCII.test(text)
      ? `\\u${text
          .charCodeAt(text.length - 1)
          .toString(16)
          .padStart(4, '0')}`
      : text,
  );

export const childProcessOnDemand = {
  name: 'child-process-on-demand',
  resolveId: {
    filter: { id: /^node:child_process$/ },
    handler: (_id, importer) => (importer.startsWith(join(ROOT, 'libs')) ? LAZY_CHILD_PROCESS : null),
  },
  load: { filter: { id: /lazy-child-process$/ }, handler: () => lazyChildProcess },
};

export const asciiOnly = {
  name: 'ascii-only',
  generateBundle(_options, bundle) {
    for (const chunk of Object.values(bundle))
      if (chunk.type === 'chunk' && NOT_ASCII.test(chunk.code) && !hasTaggedNonAscii(chunk)) chunk.code = inAscii(chunk.code);
  },
};
