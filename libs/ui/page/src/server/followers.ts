import type { ServerResponse } from 'node:http';
import { digest, messageOf } from '@oguard/util';
import type { Snapshot } from '../snapshot.ts';

const POLL_MS = 500;
/** Looking may take this share of the time at most, however large the repository. */
const BUSY_SHARE = 0.1;

export interface Watched {
  /** A first view of a large change has only the files that come first. */
  snapshot(options?: { isFirstView?: boolean }): Promise<Snapshot>;
  /** Differs whenever the snapshot may. */
  sign(): string;
}

/** The open pages. Each is sent the state whenever it changes, and nothing is looked at while there are none. */
export class Followers {
  /** With the version that each has. */
  private readonly streams = new Map<ServerResponse, string>();
  private known: { sign: string; state: Promise<{ snapshot: Snapshot; version: string }> } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly source: Watched) {}

  /** What a page opens with. If that is not the whole, the page is sent the whole once it follows. */
  async firstView(): Promise<{ snapshot: Snapshot; version: string }> {
    const sign = this.source.sign();
    if (this.known?.sign === sign) return this.known.state;
    const snapshot = await this.source.snapshot({ isFirstView: true });
    const state = { snapshot, version: digest(snapshot) };
    if (!snapshot.change?.isLoading) this.known = { sign, state: Promise.resolve(state) };
    return state;
  }

  private current(): Promise<{ snapshot: Snapshot; version: string }> {
    const sign = this.source.sign();
    if (this.known?.sign !== sign) {
      this.known = { sign, state: this.source.snapshot().then((snapshot) => ({ snapshot, version: digest(snapshot) })) };
      this.known.state.catch(() => (this.known = undefined));
    }
    return this.known.state;
  }

  add(stream: ServerResponse, version: string): void {
    stream.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('retry: 1000\n\n');
    this.streams.set(stream, version);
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
    let news: { version: string; event: string; data: unknown };
    try {
      const state = await this.current();
      news = { version: state.version, event: 'message', data: state };
    } catch (error) {
      news = { version: messageOf(error), event: 'fault', data: messageOf(error) };
    }
    for (const [stream, version] of this.streams) {
      if (version !== news.version) stream.write(`event: ${news.event}\ndata: ${JSON.stringify(news.data)}\n\n`);
      this.streams.set(stream, news.version);
    }
    clearTimeout(this.timer);
    const pause = Math.max(POLL_MS, (performance.now() - started) / BUSY_SHARE);
    if (this.streams.size > 0) this.timer = setTimeout(() => void this.tell(), Math.min(pause, 10 * POLL_MS)).unref();
  }
}
