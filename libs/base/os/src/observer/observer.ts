// Runs inside a command's Node processes, and logs the files that each test file and its runner use.
import fs from 'node:fs';
import { basename, isAbsolute, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { clientOf, findCaller, isCompiler, isGlobber, isNativeBundler, isNativeTool, isTool, type Caller } from './callers.ts';
import { ORDERS, requireFlag, SEARCHING, stateOf, type Access, type Entry, type Orders, type TransformEntry } from './log.ts';
import type { Listener } from './taps.ts';

// Taken now, as they are about to be tapped, and a test may mock them.
const { appendFileSync, openSync, statSync, writeSync } = fs;
const { stringify } = JSON;

/** The functions in which Vite reads a module for its own sake, and not for a plugin's. */
const VITE_LOADS = /^(loadAndTransform|injectSourcesContent|extractSourcemapFromFile)$/;
/** They hand every source file to TypeScript, whether or not a test uses it. */
const TYPESCRIPT_HOSTS = /^(ts-jest|ts-node|@jest\/transform)$/;
const IN_PACKAGES = `${sep}node_modules${sep}`;

function absolute(path: unknown): string | undefined {
  if (typeof path === 'string') return resolve(path);
  if (path instanceof Uint8Array) return resolve(Buffer.from(path).toString());
  return (path as URL | undefined)?.protocol === 'file:' ? fileURLToPath(String(path)) : undefined;
}

export class Observer implements Listener {
  private readonly logged = new Set<string>();
  private descriptor: number | undefined;
  private test: string | undefined;
  private isWriting = false;
  private readonly nodeOptions = process.env.NODE_OPTIONS ?? '';

  constructor(
    private readonly orders: Orders,
    private readonly ownFile: string,
  ) {
    const isTestProcess = orders.runner === 'node-test' && process.env.NODE_TEST_CONTEXT !== undefined;
    const test = orders.test ?? (isTestProcess ? process.argv[1] : undefined);
    if (test) this.enter(test);
  }

  /** For a process that has run tests itself: it is in none now, and each of them is to be logged again. */
  startOver(): void {
    this.logged.clear();
    this.test = undefined;
    Object.assign(process.env, { NODE_OPTIONS: this.nodeOptions, [ORDERS]: stringify(this.orders) });
  }

  moveTo(test: string | undefined): void {
    if (test === undefined) this.test = undefined;
    else this.enter(test);
  }

  onFile(access: Access, given: unknown, showsSize = false): void {
    const path = this.isWriting ? undefined : absolute(given);
    if (path === undefined) return;
    if (access === 'write' || access === 'alter') return this.log([access, path, this.currentTest()]);
    const isOwn = `${path}${sep}`.startsWith(this.orders.root + sep);
    if (path.includes(IN_PACKAGES, isOwn ? this.orders.root.length : 0)) {
      if (access === 'read' && !this.orders.skipsPackages) this.log(['package', path]);
    } else if (this.orders.runner) this.attribute(access, path, isOwn, showsSize);
    else if (access === 'read' && isOwn) this.log(['load', path]);
    else if (this.orders.searches && isOwn) this.log([access, path]);
  }

  /** Vitest's workers get their modules from the main process, and only run them. */
  onScript(filename: unknown): void {
    const test = this.currentTest();
    if (test === undefined || typeof filename !== 'string' || !isAbsolute(filename)) return;
    const path = filename.replace(/\?.*/, '');
    if (!path.includes(IN_PACKAGES)) this.log(['load', path, test]);
  }

  onProgram(program: unknown): void {
    const [name = ''] = String(program).split(' ');
    const test = this.currentTest();
    // Outside a test, a Node process is observed as this one is.
    if (test === undefined && (program === process.execPath || basename(name) === 'node')) return;
    const caller = findCaller(this.ownFile);
    if (isTool(caller.by) && !this.isCompilingForTest(caller, false)) return;
    if (/(^|[\s/;&(])git(\s|$)/.test(String(program))) this.note('read', join(this.orders.root, '.git'), caller);
    this.note('unseen', `it starts ${basename(name)}`, caller);
  }

  onAddon(path: unknown): void {
    const addon = String(path);
    if (!isNativeTool(addon) || (isNativeBundler(addon) && this.isLoadingForTest()))
      this.onUnseen(`it loads the native addon ${basename(addon)}`);
  }

  onUnseen(reason: string): void {
    this.note('unseen', reason, findCaller(this.ownFile));
  }

  private attribute(access: Access, path: string, isOwn: boolean, showsSize: boolean): void {
    const caller = findCaller(this.ownFile);
    const { by, name, within } = caller;
    // Jest indexes every file.
    if (within.includes('jest-haste-map')) return;
    const isTypeScripts = /^(ts-jest|typescript)$/.test(by) && /\.[cm]?[jt]sx?$/.test(path);
    if (isTypeScripts && within.some((each) => TYPESCRIPT_HOSTS.test(each))) return;
    if (isOwn && this.isCompilingForTest(caller, this.orders.runner !== 'node-test')) return this.note(access, path, caller);
    // A file's size follows from its content.
    if (showsSize && isOwn && by === '' && this.currentTest() !== undefined && this.isFile(path))
      return this.note('read', path, caller);
    // Jest 30 has another package walk the folders for that index.
    if (by === 'fdir' && this.orders.runner === 'jest' && this.test === undefined) return;
    if (Reflect.get(globalThis, SEARCHING) === true && (by === 'vitest' || isGlobber(by))) return;
    const isMocha = this.orders.runner === 'mocha';
    // Mocha has other packages look for its config and its test files.
    if (
      isMocha &&
      access !== 'read' &&
      within.includes('mocha') &&
      !within.includes('') &&
      !within.includes('oguard') &&
      !this.test
    )
      return;
    // Jest begins a test file by reading its docblock.
    if (by === 'jest-runner' && name === 'runTestInternal') this.enter(path);
    const isForVitePlugin = by === 'vite' && access !== 'probe' && isOwn && !VITE_LOADS.test(name);
    // What Node loads outside a test is part of the runner, whether or not a test imports it too.
    const isRunnersCode = !isMocha && by === 'node' && access === 'read' && isOwn && this.currentTest() === undefined;
    // A test may hold a generated source file against its generator.
    const isCompared = access === 'read' && isOwn && (name.endsWith('readSnapshotFile') || by === 'jest-file-snapshot');
    if (!isTool(by) || isForVitePlugin || isRunnersCode || isCompared) this.note(access, path, caller);
    else if (access === 'read' && (isOwn || /^(node|jest-runtime)$/.test(by))) this.note('load', path, caller);
  }

  /** Whether a compiler works for a test, and not for its runner. `otherwise` is the answer where the stack does not tell. */
  private isCompilingForTest(caller: Caller, otherwise: boolean): boolean {
    if (!isCompiler(caller.by) || this.currentTest() === undefined || caller.within.includes('@jest/transform')) return false;
    const client = clientOf(caller);
    return client === undefined ? otherwise : !isTool(client);
  }

  /** Vitest compiles nothing in a test's process, and Jest loads its transformers without its runtime. */
  private isLoadingForTest(): boolean {
    if (this.currentTest() === undefined) return false;
    if (this.orders.runner === 'vitest') return true;
    return findCaller(this.ownFile).within.find((name) => name !== 'node') === 'jest-runtime';
  }

  private isFile(path: string): boolean {
    return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  }

  /** One transformed module serves every test, so what a transformer reads is no single test's. */
  private note(access: Access, path: string, { within }: Caller): void {
    if (!within.includes('@jest/transform')) return this.log([access, path, this.currentTest()]);
    const { transformLog } = this.orders;
    if (transformLog && !this.logged.has(stringify([access, path]))) {
      const state = access === 'unseen' ? 'unknown' : stateOf(statSync(path, { throwIfNoEntry: false }));
      this.writing(() => appendFileSync(transformLog, `${stringify([[access, path], state] satisfies TransformEntry)}\n`));
    }
    this.log([access, path]);
  }

  private currentTest(): string | undefined {
    const running = (globalThis as { __vitest_worker__?: { filepath?: string } }).__vitest_worker__?.filepath;
    if (this.orders.runner !== 'vitest' || running === undefined || running === this.test) return this.test;
    // Without isolation, it may use any module that an earlier file left loaded.
    if (this.test !== undefined) this.log(['follows', this.test, running]);
    this.enter(running);
    return running;
  }

  /** A test, and the processes that it starts, get the NODE_OPTIONS that they would have without the guard. */
  private enter(test: string): void {
    this.test = test;
    this.log(['load', test, test]);
    const options = process.env.NODE_OPTIONS?.replace(requireFlag(this.ownFile), '').trim();
    if (options) process.env.NODE_OPTIONS = options;
    else delete process.env.NODE_OPTIONS;
    process.env[ORDERS] = stringify({ ...this.orders, test } satisfies Orders);
  }

  /** Each entry is written at once, since runners end their workers without warning. */
  private log([access, path, test]: Entry): void {
    const line = stringify(test === undefined ? [access, path] : [access, path, test]);
    if (this.logged.has(line)) return;
    this.logged.add(line);
    this.writing(() => writeSync((this.descriptor ??= openSync(this.orders.log, 'a')), `${line}\n`));
  }

  private writing(write: () => unknown): void {
    this.isWriting = true;
    try {
      write();
    } finally {
      this.isWriting = false;
    }
  }
}
