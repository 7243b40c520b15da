// A plugin for the bundler that keeps `legacyHookDecode` of @exodus/bytes cheap, since every hook loads it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './scratch.mjs';

/** The package's build for browsers wraps the built-in TextDecoder. That for Node brings 29 kB, mostly for legacy encodings. */
const BROWSER_BUILD = join(ROOT, 'node_modules/@exodus/bytes/encoding-browser.browser.js');

/** It passes these globals on. Reading them makes Node load its web streams, which takes 3 ms on an idle machine. */
const STREAMS = ', TextDecoderStream, TextEncoderStream';

export const leanDecoder = {
  name: 'lean-decoder',
  resolveId: { filter: { id: /^@exodus\/bytes\/encoding-browser\.js$/ }, handler: () => BROWSER_BUILD },
  load: {
    filter: { id: /encoding-browser\.browser\.js$/ },
    handler() {
      const code = readFileSync(BROWSER_BUILD, 'utf8').replaceAll(STREAMS, '');
      if (code.includes('DecoderStream')) this.error('@exodus/bytes has changed, and would load the web streams.');
      return code;
    },
  },
};
