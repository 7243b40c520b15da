// Jest runs a few files inside its own process. What they leave there must not meet the next run.
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';

/** A test gets the real ones, and libraries that intercept or trace calls replace their functions. */
const SHARED = 'child_process crypto dns fs fs/promises http http2 https net os path timers tls url util zlib'.split(' ');
/** They are Node's and Jest's own, or end by themselves. */
const HARMLESS = /^(PipeWrap|TTYWrap|FSReq|CloseReq|WriteWrap|SimpleWriteWrap|Immediate)/;
const CLOSING_MS = 50;

const load = createRequire(import.meta.url);

function sharedFunctions(): Map<string, unknown> {
  const entries = SHARED.flatMap((module) =>
    Object.entries(Object.getOwnPropertyDescriptors(load(`node:${module}`) as object)).flatMap(([name, { value }]) =>
      typeof value === 'function' ? [[`${module}.${name}`, value as unknown] as const] : [],
    ),
  );
  return new Map(entries);
}

const openResources = (): number => process.getActiveResourcesInfo().filter((kind) => !HARMLESS.test(kind)).length;

export class Traces {
  private readonly folder = process.cwd();
  private readonly functions = sharedFunctions();
  private readonly resources = openResources();

  /** Whether the process has another folder, a replaced function, or a server or a timer that is still going. */
  async areLeft(): Promise<boolean> {
    if (openResources() > this.resources) await sleep(CLOSING_MS);
    const now = sharedFunctions();
    return (
      process.cwd() !== this.folder ||
      openResources() > this.resources ||
      [...this.functions].some(([name, original]) => now.get(name) !== original)
    );
  }
}
