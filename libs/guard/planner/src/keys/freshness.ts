// Whether a result's observed inputs are still as they were, and the key that it needs if they are not.
import type { Key, SeenInputs, TreeId } from '@oguard/model';
import { memoize, digest } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { InputStamps } from './stamps.ts';

/** A run that changes its own inputs is stale every time. After this many keys, its last result is replaced. */
const MOST_KEYS = 8;

export class Freshness {
  private readonly filesAround = memoize((project: string) => this.input.analysis.surroundingsOf(project).toSorted());
  private readonly digests = new Map<string, string>();

  constructor(
    private readonly input: Pick<PlanInput, 'repository' | 'mode' | 'analysis'>,
    private readonly stamps: InputStamps,
  ) {}

  /** A digest of all that a test of a project could read unseen. */
  surroundings(project: string, tree: TreeId): string {
    const name = `${tree} ${project}`;
    if (!this.digests.has(name)) {
      const { files } = this.input.repository.trees.list(tree);
      this.digests.set(
        name,
        digest(this.filesAround(project).flatMap((path) => (files.has(path) ? [path, files.get(path)] : []))),
      );
    }
    return this.digests.get(name)!;
  }

  /** In words for people. Undefined when nothing has changed. */
  firstChange(inputs: SeenInputs, project: string, tree: TreeId): string | undefined {
    return this.compare(inputs, project, tree).find(([, then, now]) => then !== now)?.[0];
  }

  /**
   * What a run will read is known only afterwards, so its first key lacks that. Once such an input has changed, the key
   * takes in its new state, and results for both states stay apart.
   */
  keyFor(first: Key, project: string, tree: TreeId): Key {
    let key = first;
    for (let tried = 1; tried < MOST_KEYS; tried++) {
      const inputs = this.input.repository.store.results.inputsOf(key);
      const compared = inputs ? this.compare(inputs, project, tree) : [];
      if (compared.every(([, then, now]) => then === now)) break;
      key = digest(
        key,
        compared.map(([name, , now]) => [name, now]),
      );
    }
    return key;
  }

  /** The same for results that stand or fall together, from each one's own key and project. */
  sharedKeysFor(own: Key[], projects: string[], tree: TreeId): Key[] {
    const tied = (keys: Key[]): Key[] => {
      const all = digest(keys.toSorted());
      return keys.map((key) => digest(key, all));
    };
    let keys = tied(own);
    for (let tried = 1; tried < MOST_KEYS; tried++) {
      const fresh = keys.map((key, index) => this.keyFor(key, projects[index]!, tree));
      if (fresh.every((key, index) => key === keys[index])) break;
      keys = tied(fresh);
    }
    return keys;
  }

  private compare(inputs: SeenInputs, project: string, tree: TreeId): [name: string, then: string, now: string | undefined][] {
    const { stamps, packages, surroundings } = inputs;
    const compared: ReturnType<Freshness['compare']> = Object.entries(stamps).map(([input, stamp]) => [
      input.slice(input.indexOf(' ') + 1),
      stamp,
      this.stamps.of(input, tree),
    ]);
    // These take a look at thousands of files, or would have every edit run everything.
    if (this.input.mode === 'fast') return compared;
    if (packages) compared.push(['a file in node_modules', packages.stamp, this.stamps.ofPackages(packages.list)]);
    if (surroundings) compared.push(['a file that it may read unseen', surroundings, this.surroundings(project, tree)]);
    return compared;
  }
}
