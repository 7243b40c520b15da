// Runs a file of the bundle in the test's process as if it had its own: with fresh modules, and a `process` to itself.
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { compileFunction } from 'node:vm';
import { CLI } from '../../tools/scratch.mjs';

const DIST = dirname(CLI);
const realRequire = createRequire(CLI);

/** Each file is compiled once, so later runs find its code warm. */
const compiled = new Map();

function compile(filename) {
  if (!compiled.has(filename)) {
    const parameters = ['exports', 'require', 'module', '__filename', '__dirname', 'process'];
    compiled.set(filename, compileFunction(readFileSync(filename, 'utf8'), parameters, { filename }));
  }
  return compiled.get(filename);
}

export class PretendProcess {
  modules = new Map();

  /** `own` holds what its `process` does not share with the real one, and `builtIns` replaces modules of Node. */
  constructor(own, builtIns = {}) {
    this.process = Object.create(process, Object.getOwnPropertyDescriptors({ exitCode: undefined, send: undefined, ...own }));
    // Listeners for signals and for the exit are its own too.
    EventEmitter.call(this.process);
    this.process.setMaxListeners(0);
    this.builtIns = { ...builtIns, process: this.process };
    this.exited = new Promise((resolve) => {
      this.process.exit = (code = this.process.exitCode ?? 0) => {
        this.process.emit('exit', code);
        resolve(code);
      };
    });
  }

  /** The exports of a file in `dist`. */
  load(name) {
    const filename = join(DIST, name);
    if (!this.modules.has(filename)) {
      const module = { exports: {} };
      this.modules.set(filename, module);
      const require = (id) =>
        id.startsWith('./') ? this.load(id) : (this.builtIns[id.replace(/^node:/, '')] ?? realRequire(id));
      compile(filename)(module.exports, Object.assign(require, realRequire), module, filename, DIST, this.process);
    }
    return this.modules.get(filename).exports;
  }
}
