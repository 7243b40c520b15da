// Closes what Node's permission model leaves open, and notes each attempt, since the code at hand may swallow the error.
import { syncBuiltinESMExports } from 'node:module';
import { sep } from 'node:path';
import type { Incomparable } from '@oguard/model';
import { beforePrograms, beforeReads, beforeWrites, isUnder } from '@oguard/os';

const DNS = /^(lookup|resolve|reverse)/;

/** By module: an object in it, and the functions of that which are refused. */
const CLOSED: [module: string, holder: string, names: RegExp][] = [
  ['net', 'Socket.prototype', /^connect$/],
  ['net', 'Server.prototype', /^(listen|_listen2)$/],
  ['net', '', /^_createServerHandle$/],
  ['dgram', 'Socket.prototype', /^(bind|connect|send|sendto)$/],
  ['dgram', '', /^(createSocket|_createSocketHandle)$/],
  ['dns', '', DNS],
  ['dns', 'promises', DNS],
  ['dns', 'Resolver.prototype', DNS],
  ['dns', 'promises.Resolver.prototype', DNS],
  ['fs', '', /^(fchmod|fchown|futimes|lchmod|lchown|lutimes)/],
  ['sqlite', '', /^(Database(Sync)?|backup)$/],
  ['trace_events', '', /^createTracing$/],
  ['v8', '', /^(setFlagsFromString|writeHeapSnapshot|setHeapSnapshotNearHeapLimit)$/],
  ['worker_threads', '', /^Worker$/],
  ['process', '', /^(kill|_kill|_debugProcess|exit|abort|execve|chdir|dlopen|binding)$/],
];

/** Taken now, as the code at hand is refused it. */
export const quit: () => never = process.exit.bind(process);

let spoiled: Incomparable | undefined;

/** Ends a call that can be no evidence. */
export function spoil(reason: Incomparable): never {
  spoiled ??= reason;
  throw new Error(`oguard stopped this call: ${reason}`);
}

/** Why the calls since the last look are no evidence. */
export function takeSpoiled(): Incomparable | undefined {
  const reason = spoiled;
  spoiled = undefined;
  return reason;
}

/** A `function`, so that it can stand in for a class. */
function refuse(): never {
  spoil('acts-outside');
}

export function lockDown(): void {
  if (!process.permission || process.permission.has('fs.write')) throw new Error("The cell needs Node's permission model.");
  for (const [module, path, names] of CLOSED) {
    const keys = path.split('.').filter(Boolean);
    const holder = keys.reduce<unknown>(
      (outer, key) => Reflect.get(outer as object, key),
      process.getBuiltinModule(`node:${module}`),
    );
    for (const name of Object.getOwnPropertyNames(holder ?? {}))
      if (names.test(name)) Object.defineProperty(holder, name, { value: refuse });
  }
  for (const name of ['fetch', 'WebSocket', 'EventSource'])
    if (name in globalThis) Object.defineProperty(globalThis, name, { value: refuse });
  beforeWrites(refuse);
  beforePrograms(refuse);
  syncBuiltinESMExports();
}

/** A varied path may lead to a private file, whose content must not get into a finding. */
export function keepReadsIn(root: string, isLoading: () => boolean): void {
  beforeReads((path) => {
    const isOpen = (isUnder(path, root) && !/[\\/]\.(env|git\b)[^\\/]*/.test(path)) || path.includes(`${sep}node_modules${sep}`);
    if (!isOpen && !isLoading()) refuse();
  });
  syncBuiltinESMExports();
}
