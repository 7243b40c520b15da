import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

const unguessable = (): string => randomBytes(16).toString('base64url');

/** Lets its holder read the page for as long as the server runs. It is no cookie, since a browser sends those to every port. */
export class ReadingKey {
  readonly text = unguessable();

  matches(given: string | null): boolean {
    const [own, other] = [Buffer.from(this.text), Buffer.from(given ?? '')];
    return own.length === other.length && timingSafeEqual(own, other);
  }
}

const hashOf = (pass: string): string => createHash('sha256').update(pass).digest('hex');

/**
 * Who may act. A link is good for one tab, so one in a browser's history or a log decides nothing once it has been opened.
 * That tab gets a pass, which never changes, so a reload or a duplicate of the tab cannot lose it.
 */
export class Passes {
  private readonly links = new Map<string, { claim: unknown; pass: string } | undefined>();
  /** Only hashes are kept, since they are stored for the next start. */
  readonly hashes = new Set<string>();

  issueLink(): string {
    const token = unguessable();
    this.links.set(token, undefined);
    return token;
  }

  /** The pass for a pass or a link. A tab whose answer was lost to a reload asks again with the same random `claim`. */
  admit(token: unknown, claim: unknown): string | undefined {
    if (typeof token !== 'string') return undefined;
    if (this.hashes.has(hashOf(token))) return token;
    if (!this.links.has(token)) return undefined;
    const taken = this.links.get(token);
    if (taken) return typeof claim === 'string' && claim === taken.claim ? taken.pass : undefined;
    const pass = unguessable();
    this.links.set(token, { claim, pass });
    this.hashes.add(hashOf(pass));
    return pass;
  }
}
