// Vitest runs this once, before the tests that use real programs.
import { createRequire } from 'node:module';
import installToolchains from '../../tools/toolchains.mjs';

export default function setUp() {
  installToolchains();
  createRequire(import.meta.url)('./typescript-cache.cjs').fill();
}
