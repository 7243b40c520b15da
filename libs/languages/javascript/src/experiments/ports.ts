// Tells the servers that the tests start from the services that were there before, such as a developer's database.
import { errorMonitor } from 'node:events';
import fs from 'node:fs';
import { Server, Socket } from 'node:net';
import { join, resolve } from 'node:path';
import { before, isUnder } from '@oguard/os';
import type { Bounds } from './protocol.ts';

// Taken now, as a test may mock them.
const { closeSync, existsSync, openSync } = fs;

const THIS_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|::1?|::ffff:127\.[\d.]+)$/;
const NOBODY_THERE = /^(ECONNREFUSED|ENOENT)$/;
const LONGEST_NAME = 200;

export type Address = { path: string } | { host: string; port: number };

/** From the arguments of `connect` or `listen`. A port of 0 is any free one. */
export function addressOf(first: unknown, second: unknown): Address {
  // `net.connect` passes its arguments on as one list.
  const given: unknown = Array.isArray(first) ? first[0] : first;
  const plain = typeof given === 'string' && Number.isNaN(Number(given)) ? { path: given } : { port: given, host: second };
  const { path, host, port } = (typeof given === 'object' && given !== null ? given : plain) as Record<string, unknown>;
  if (typeof path === 'string' && path !== '') return { path: resolve(path) };
  return { host: typeof host === 'string' && host !== '' ? host : 'localhost', port: Number(port) || 0 };
}

export function beforeConnections(act: (address: Address, socket: Socket) => void): void {
  before(Socket.prototype, 'connect', function (this: Socket, first, second) {
    act(addressOf(first, second), this);
  });
}

export function beforeListening(act: (address: Address, server: Server) => void): void {
  before(Server.prototype, 'listen', function (this: Server, first, second) {
    act(addressOf(first, second), this);
  });
}

/** A server is reached under any name of this machine. */
const serverName = (address: Address): string => ('path' in address ? address.path : String(address.port));
const exactName = (address: Address): string => ('path' in address ? address.path : `${address.host} ${address.port}`);

function nameOfServer(server: Server): string | undefined {
  const bound = server.address();
  return bound === null ? undefined : serverName(addressOf(bound, undefined));
}

/** The processes of an experiment tell each other of their servers through empty files. */
export class Ports {
  /** A test may connect before its server has said that it listens. */
  private readonly starting = new Set<Server>();

  constructor(private readonly places: Pick<Bounds, 'scratch' | 'temporary'>) {}

  /** Whether only a server of the tests can answer there, or nobody. */
  isOwn(address: Address): boolean {
    if ('path' in address && isUnder(address.path, this.places.temporary)) return true;
    if ('host' in address && !THIS_MACHINE.test(address.host)) return false;
    const name = serverName(address);
    const isStarting = [...this.starting].some((server) => nameOfServer(server) === name);
    return isStarting || existsSync(this.markOf(name)) || existsSync(this.markOf(exactName(address)));
  }

  follow(server: Server): void {
    this.starting.add(server);
    server.prependOnceListener('listening', () => {
      this.starting.delete(server);
      const name = nameOfServer(server);
      if (name !== undefined) this.mark(name);
    });
  }

  /** A test may try an address just to see that nobody is there, or until its own server is up. */
  followAttempt(address: Address, socket: Socket): void {
    const onError = ({ code = '' }: NodeJS.ErrnoException): void => {
      if (NOBODY_THERE.test(code)) this.mark(exactName(address));
    };
    (socket as NodeJS.EventEmitter).once(errorMonitor, onError);
  }

  private mark(name: string): void {
    try {
      closeSync(openSync(this.markOf(name), 'w'));
    } catch {
      // The experiment is over.
    }
  }

  private markOf(name: string): string {
    return join(this.places.scratch, `port-${encodeURIComponent(name).slice(-LONGEST_NAME)}`);
  }
}
