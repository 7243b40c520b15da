// Results go to Nx's remote cache one by one, since no two machines need put the same files into one run.
import { maskerOf } from '@oguard/masking';
import type { Key, Mode, Observation, Result, RunRequest } from '@oguard/model';
import { exchangeWithCache, REMOTE_CACHE } from '@oguard/nx';
import type { Repository } from '@oguard/store';
import { clip, digest } from '@oguard/util';
import { authorsFor, hashOf, readEntry, type Author } from './remote-origins.ts';
import { lasts, type ResultCache } from './result-cache.ts';

interface Entry {
  key: Key;
  result: Result;
}

const PATIENCE_MS = { fast: 2000, final: 20_000 };
const MS_PER_ENTRY = 50;

/** Samples of a metric compare only with others from the same machine and hour. */
const travels = ({ check, tree, repeat }: RunRequest): boolean =>
  check.command.kind !== 'metric' && (tree !== undefined || !repeat);

export class RemoteResults {
  private readonly asked = new Set<Key>();
  private readonly authors: Author[];
  private problem: string | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly mode: Mode,
    private readonly origins: string[],
  ) {
    this.authors = authorsFor(origins);
  }

  /** Stores what trusted machines have for the requests. False if each had been asked for before. */
  async fetch(requests: RunRequest[]): Promise<boolean> {
    const fresh = requests.filter((request) => travels(request) && !this.asked.has(request.key));
    if (fresh.length === 0) return false;
    for (const { key } of fresh) this.asked.add(key);
    const found = await this.exchange(
      fresh.flatMap(({ key }) => this.origins.map((origin) => hashOf(key, origin))),
      [],
    );
    const { store } = this.repository;
    const taken = fresh.flatMap((request) =>
      this.origins.flatMap((from) => {
        const hash = hashOf(request.key, from);
        const entry = readEntry(found[hash], from) as Entry | undefined;
        return entry?.key === request.key && isSound(entry.result, request)
          ? [{ request, from, hash, result: entry.result }]
          : [];
      }),
    );
    store.transaction(() => {
      for (const { request, from, hash, result } of taken)
        store.results.put(request.key, request.check.id, { ...result, from, built: [], nx: { hash, hit: true } });
    });
    return true;
  }

  /** Offers the results that this machine reached. */
  async publish(resultCache: ResultCache): Promise<void> {
    const origin = this.authors[0]?.origin;
    if (origin === undefined) return;
    const { store } = this.repository;
    const markOf = (key: Key): string => digest(process.env[REMOTE_CACHE], hashOf(key, origin));
    // A stand-in is stored under another key, and is no result of this request.
    const own = resultCache
      .used()
      .filter(({ request, result }) => travels(request) && isSound(result, request) && !result.from && !result.sandboxed)
      .filter(({ request, result }) => result.offered !== markOf(request.key))
      .filter(({ request, result }) => store.results.get(request.key)?.finishedAt === result.finishedAt);
    const entries = own.flatMap(({ request: { key }, result }) => {
      const entry: Entry = {
        key,
        result: { ...result, inputs: portable(result.inputs), log: undefined, span: undefined, offered: undefined },
      };
      return this.authors.map((author): [string, string] => [hashOf(key, author.origin), author.write(entry)]);
    });
    await this.exchange([], entries);
    if (this.problem) return;
    store.transaction(() => {
      for (const { request, result } of own)
        store.results.put(request.key, request.check.id, { ...result, offered: markOf(request.key) });
    });
  }

  /** A finding at the given file, if the cache could not be used. */
  trouble(file: string): Observation[] {
    if (this.problem === undefined) return [];
    return [
      {
        kind: 'cache-unreachable',
        identity: 'remote',
        file,
        line: 1,
        message: 'The remote cache could not be used, so the checks ran here.',
        evidence: clip(maskerOf(this.repository.root).text(this.problem.replace(/\/\/[^/\s]*@/g, '//')), 300),
      },
    ];
  }

  /** After one failure the cache is left alone, so that an outage is waited for once. */
  private async exchange(get: string[], put: [string, string][]): Promise<Record<string, string>> {
    const size = get.length + put.length;
    if (size === 0 || this.problem) return {};
    const { repository, mode } = this;
    const reply = await exchangeWithCache(
      repository.root,
      { get, put },
      PATIENCE_MS[mode] + (mode === 'final' ? size * MS_PER_ENTRY : 0),
    );
    this.problem = reply.problem;
    return reply.found;
  }
}

/** The times of installed files mean nothing on another machine. */
const portable = (inputs: Result['inputs']): Result['inputs'] => inputs && { ...inputs, packages: undefined };

/** Only what a final check here would reuse. */
const isSound = (result: Result | undefined, request: RunRequest): boolean =>
  Array.isArray(result?.tests) &&
  Array.isArray(result.failures) &&
  Number.isFinite(result.finishedAt) &&
  result.status === (result.reuse === 'always' ? 'passed' : 'failed') &&
  !result.warm &&
  lasts(result, request, 'final');
