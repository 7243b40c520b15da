// `oguard self-test`: loads each part that depends on the machine or on the install, and names the first that fails.
import { createRequire } from 'node:module';
import { parseSource } from '@oguard/common';
import { vendoredDir } from '@oguard/os';
import { driverName } from '@oguard/store';
import { messageOf } from '@oguard/util';

const load = createRequire(import.meta.filename);

const PARTS: Record<string, () => unknown> = {
  SQLite: driverName,
  'oxc-parser': () => load(vendoredDir('oxc-parser')),
  'oxc-resolver': () => load('oxc-resolver'),
  'ast-grep': () => parseSource('a.py', ''),
  Nx: () => load(`${vendoredDir('nx')}/dist/src/native/native-bindings.js`),
  TypeScript: () => load.resolve('typescript'),
};

/** The codes are those of `oguard doctor`, which reads them. */
function firstFailure(): { code: string; message: string } | undefined {
  // The versions that are supported are those that can require an ES module.
  if (!Reflect.get(process.features, 'require_module'))
    return { code: 'node-too-old', message: `Node ${process.versions.node} is too old. The guard needs 20.19, 22.12 or later.` };
  for (const [name, start] of Object.entries(PARTS)) {
    try {
      start();
    } catch (error) {
      const where = `Node ${process.versions.node} on ${process.platform}-${process.arch}`;
      const message = `${name} does not load in ${where}: ${messageOf(error).split('\n')[0]}`;
      return { code: start === driverName ? 'sqlite-binding' : 'package-broken', message };
    }
  }
  return undefined;
}

const failure = firstFailure();
if (failure) console.error(failure.message);
console.log(JSON.stringify(failure ? { failure } : { driver: driverName() }));
process.exitCode = failure ? 1 : 0;
