// Results go to Nx's remote cache one by one, since no two machines need put the same files into one run.
import { maskerOf } from '@oguard/masking';
import type { Key, Observation, Result, RunRequest } from '@oguard/model';
import { exchangeWithCache, REMOTE_CACHE } from '@oguard/nx';
import type { Inspection } from '@oguard/planner';
import { clip, digest, POLICY_PATH } from '@oguard/util';
import { authorsFor, hashOf, readEntry, sourcesOf, type Author } from './remote-sources.ts';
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

  private constructor(
    private readonly inspection: Inspection,
    private readonly sources: string[],
  ) {
    this.authors = authorsFor(sources);
  }

  static of(inspection: Inspection): RemoteResults | undefined {
    const sources = sourcesOf(inspection);
    return process.env[REMOTE_CACHE] && sources.length > 0 ? new RemoteResults(inspection, sources) : undefined;
  }

  /** Stores what trusted machines have for the trials. True if they had any. */
  async fetch(runRequests: Iterable<RunRequest>): Promise<boolean> {
    const fresh = [...runRequests].filter((runRequest) => travels(runRequest) && !this.asked.has(runRequest.key));
    for (const { key } of fresh) this.asked.add(key);
    const found = await this.exchange(
      fresh.flatMap(({ key }) => this.sources.map((source) => hashOf(key, source))),
      [],
    );
    const { store } = this.inspection;
    const taken = fresh.flatMap((runRequest) =>
      this.sources.flatMap((from) => {
        const hash = hashOf(runRequest.key, from);
        const entry = readEntry(found[hash], from) as Entry | undefined;
        return entry?.key === runRequest.key && isSound(entry.result, runRequest)
          ? [{ runRequest, from, hash, result: entry.result }]
          : [];
      }),
    );
    store.transaction(() => {
      for (const { runRequest, from, hash, result } of taken)
        store.results.put(runRequest.key, runRequest.check.id, { ...result, from, built: [], nx: { hash, hit: true } });
    });
    return taken.length > 0;
  }

  /** Offers the results that this machine reached. */
  async publish(resultCache: ResultCache): Promise<void> {
    const source = this.authors[0]?.source;
    if (source === undefined) return;
    const { store } = this.inspection;
    const markOf = (key: Key): string => digest(process.env[REMOTE_CACHE], hashOf(key, source));
    // A stand-in is stored under another key, and is no result of this trial.
    const own = resultCache
      .used()
      .filter(({ runRequest, result }) => travels(runRequest) && isSound(result, runRequest) && !result.from && !result.sandboxed)
      .filter(({ runRequest, result }) => result.offered !== markOf(runRequest.key))
      .filter(({ runRequest, result }) => store.results.get(runRequest.key)?.finishedAt === result.finishedAt);
    const entries = own.flatMap(({ runRequest: { key }, result }) => {
      const entry: Entry = {
        key,
        result: { ...result, inputs: portable(result.inputs), log: undefined, span: undefined, offered: undefined },
      };
      return this.authors.map((author): [string, string] => [hashOf(key, author.source), author.write(entry)]);
    });
    await this.exchange([], entries);
    if (this.problem) return;
    store.transaction(() => {
      for (const { runRequest, result } of own)
        store.results.put(runRequest.key, runRequest.check.id, { ...result, offered: markOf(runRequest.key) });
    });
  }

  trouble(): Observation[] {
    if (this.problem === undefined) return [];
    const [first] = this.inspection.analysis.changes;
    return [
      {
        kind: 'cache-unreachable',
        identity: 'remote',
        file: first?.path ?? POLICY_PATH,
        line: 1,
        message: 'The remote cache could not be used, so the checks ran here.',
        evidence: clip(maskerOf(this.inspection.root).text(this.problem.replace(/\/\/[^/\s]*@/g, '//')), 300),
      },
    ];
  }

  /** After one failure the cache is left alone, so that an outage is waited for once. */
  private async exchange(get: string[], put: [string, string][]): Promise<Record<string, string>> {
    const size = get.length + put.length;
    if (size === 0 || this.problem) return {};
    const { root, mode } = this.inspection;
    const reply = await exchangeWithCache(root, { get, put }, PATIENCE_MS[mode] + (mode === 'final' ? size * MS_PER_ENTRY : 0));
    this.problem = reply.problem;
    return reply.found;
  }
}

/** The times of installed files mean nothing on another machine. */
const portable = (inputs: Result['inputs']): Result['inputs'] => inputs && { ...inputs, packages: undefined };

/** Only what a final check here would reuse. */
const isSound = (result: Result | undefined, runRequest: RunRequest): boolean =>
  Array.isArray(result?.tests) &&
  Array.isArray(result.failures) &&
  Number.isFinite(result.finishedAt) &&
  result.status === (result.reuse === 'always' ? 'passed' : 'failed') &&
  !result.warm &&
  lasts(result, runRequest, 'final');
