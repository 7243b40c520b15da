import { randomBytes, timingSafeEqual } from 'node:crypto';

const unguessable = (): string => randomBytes(16).toString('base64url');

/** Lets its holder read the page for as long as the server runs. It is no cookie, since a browser sends those to every port. */
export class ReadingKey {
  readonly text = unguessable();

  matches(given: string | null): boolean {
    const [own, other] = [Buffer.from(this.text), Buffer.from(given ?? '')];
    return own.length === other.length && timingSafeEqual(own, other);
  }
}

/** Each is good for one action, so a link in a browser's history or a log decides nothing once it has been opened. */
export class Tokens {
  private readonly unspent = new Set<string>();

  issue(): string {
    const token = unguessable();
    this.unspent.add(token);
    return token;
  }

  spend(token: unknown): boolean {
    return typeof token === 'string' && this.unspent.delete(token);
  }
}
