// Loads a test file once more, with new modules for all but the installed packages.
import module from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { forgetRequired } from '../../experiments/leftovers.ts';

/** Each load is a suite of this name, which holds the file's own tests and hooks. */
export const LOAD_SUITE = 'a load by oguard';
/** Node keeps an ES module under its URL, so each load gives its modules other URLs. */
export const LOAD_QUERY = /[?&]oguard-load=\d+/g;

type Resolve = (name: string, context: { parentURL?: string }, next: (...given: unknown[]) => { url: string }) => unknown;

/** Before Node 22.15 it runs as text in another thread, so it uses nothing around it. */
function inSameLoad<Found extends { url: string }>(found: Found, parent = ''): Found {
  const query = /oguard-load=\d+/.exec(parent)?.[0];
  const isOwn = found.url.startsWith('file:') && !/\/node_modules\/|oguard-load=|#/.test(found.url);
  return query && isOwn ? { ...found, url: `${found.url}${found.url.includes('?') ? '&' : '?'}${query}` } : found;
}

export function followLoads(): void {
  const { registerHooks } = module as { registerHooks?: (hooks: { resolve: Resolve }) => void };
  if (registerHooks)
    return registerHooks({ resolve: (name, context, next) => inSameLoad(next(name, context), context.parentURL) });
  const hook = `async (name, context, next) => (${String(inSameLoad)})(await next(name, context), context.parentURL)`;
  module.register(`data:text/javascript,${encodeURIComponent(`export const resolve = ${hook}`)}`);
}

export async function load(file: string, id: number): Promise<void> {
  forgetRequired(fileURLToPath(import.meta.url));
  await import(`${pathToFileURL(file).href}?oguard-load=${id}`);
}
