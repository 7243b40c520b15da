import type { ServerResponse } from 'node:http';
import { messageOf } from '@oguard/util';
import type { Snapshot } from '../snapshot.ts';

const POLL_MS = 500;
/** Looking may take this share of the time at most, however large the repository. */
const BUSY_SHARE = 0.1;

export interface Watched {
  snapshot(): Promise<Snapshot>;
  /** Differs whenever the snapshot may. */
  sign(): string;
}

/** The open pages. Each is sent the state whenever it changes, and nothing is looked at while there are none. */
export class Followers {
  /** With what each was last sent. */
  private readonly streams = new Map<ServerResponse, string>();
  private known: { sign: string; snapshot: Promise<Snapshot> } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly source: Watched) {}

  current(): Promise<Snapshot> {
    const sign = this.source.sign();
    if (this.known?.sign !== sign) {
      this.known = { sign, snapshot: this.source.snapshot() };
      this.known.snapshot.catch(() => (this.known = undefined));
    }
    return this.known.snapshot;
  }

  add(stream: ServerResponse): void {
    stream.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('retry: 1000\n\n');
    this.streams.set(stream, '');
    stream.on('close', () => this.streams.delete(stream));
    void this.tell();
  }

  /** For a change that this process made, which the sign does not show. */
  refresh(): Promise<void> {
    this.known = undefined;
    return this.tell();
  }

  private async tell(): Promise<void> {
    const started = performance.now();
    let event: string;
    try {
      event = `data: ${JSON.stringify(await this.current())}\n\n`;
    } catch (error) {
      event = `event: fault\ndata: ${JSON.stringify(messageOf(error))}\n\n`;
    }
    for (const [stream, last] of this.streams) {
      if (last !== event) stream.write(event);
      this.streams.set(stream, event);
    }
    clearTimeout(this.timer);
    const pause = Math.max(POLL_MS, (performance.now() - started) / BUSY_SHARE);
    if (this.streams.size > 0) this.timer = setTimeout(() => void this.tell(), Math.min(pause, 10 * POLL_MS)).unref();
  }
}
