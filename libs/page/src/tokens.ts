import { randomBytes } from 'node:crypto';

/** Each is good for one request, so a link in a browser's history or a log is worth nothing once it has been opened. */
export class Tokens {
  private readonly unspent = new Set<string>();

  issue(): string {
    const token = randomBytes(16).toString('base64url');
    this.unspent.add(token);
    return token;
  }

  spend(token: unknown): boolean {
    return typeof token === 'string' && this.unspent.delete(token);
  }
}
