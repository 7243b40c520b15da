// Which tests ran the functions that an edit is in, by their execution records.
import { changedBodies, overlaps, type Body, type Route } from '@oguard/javascript';
import type { ExecutionRecord, TestParts, Tree } from '@oguard/model';
import type { Outlines } from './symbols/outlines.ts';
import { partsRunning, type PartsReached } from './test-parts.ts';

export class Execution {
  private readonly differences = new Map<string, Route[]>();

  /** `records` are all that are at hand, as a function that none of them ran may run where no record can see. */
  constructor(
    private readonly records: ExecutionRecord[],
    private readonly tree: Tree,
    private readonly outlines: Outlines,
  ) {}

  /** Whether a test may run something that differs between a version of a file and today's. */
  mayRunChange(record: ExecutionRecord, path: string, blob: string | undefined): boolean {
    return this.differencesIn(path, blob).some((route) => this.depthReached(record, path, route) === route.length);
  }

  /** The test would do now exactly what it did then, as far as the files that it traced go. */
  holds(record: ExecutionRecord): boolean {
    return !Object.entries(record.files).some(([path, [blob]]) => this.mayRunChange(record, path, blob));
  }

  /** Whether a test was seen to enter some function that differs from a version of a file. */
  enteredChange(record: ExecutionRecord, path: string, blob: string | undefined): boolean {
    const [before, after] = [this.bodiesOf(path, blob), this.bodiesOf(path, this.tree.files.get(path))];
    const routes = before && after ? changedBodies(before, after) : [];
    return routes.some((route) => route.length > 0 && this.depthReached(record, path, route, 0) === route.length);
  }

  /** Whether a test ran all of the functions that differ from a version of a file, or none. Undefined where it cannot be told. */
  ranChanges(record: ExecutionRecord, path: string, blob: string | undefined): 'all' | 'none' | undefined {
    const [before, after] = [this.bodiesOf(path, blob), this.bodiesOf(path, this.tree.files.get(path))];
    const routes = before && after && record.files[path] ? changedBodies(before, after) : [];
    if (routes.length === 0 || routes.some((route) => route.length === 0)) return undefined;
    if (routes.every((route) => this.depthReached(record, path, route, 0) === route.length)) return 'all';
    return routes.every((route) => this.depthReached(record, path, route) < route.length) ? 'none' : undefined;
  }

  /** The parts of a test file that ran what differs since its record, and where that is today. Undefined where it cannot be told. */
  partsReaching(record: ExecutionRecord, parts: TestParts): PartsReached | undefined {
    const reach: PartsReached = { parts: 0n, bodies: [] };
    for (const [path, [blob]] of Object.entries(record.files))
      for (const route of this.differencesIn(path, blob)) {
        if (this.depthReached(record, path, route) < route.length) continue;
        if (route.length === 0 || this.depthReached(record, path, route, 0) < route.length) return undefined;
        const [then, now] = [blob, this.tree.files.get(path)].map((version) =>
          route.reduce((body, index) => body.inner[index]!, this.bodiesOf(path, version)!),
        ) as [Body, Body];
        reach.parts |= partsRunning(parts, [{ path, from: then.from, to: then.to }]);
        reach.bodies.push({ path, from: now.from, to: now.to });
      }
    return reach;
  }

  /** Each is cut back to the innermost function that some record ran. */
  private differencesIn(path: string, blob: string | undefined): Route[] {
    if (blob === this.tree.files.get(path)) return [];
    const name = `${path} ${blob}`;
    if (!this.differences.has(name)) {
      const [before, after] = [this.bodiesOf(path, blob), this.bodiesOf(path, this.tree.files.get(path))];
      const deepest = (route: Route): number =>
        Math.max(0, ...this.records.map((record) => this.depthReached(record, path, route, 0)));
      this.differences.set(
        name,
        before && after ? changedBodies(before, after).map((route) => route.slice(0, deepest(route))) : [[]],
      );
    }
    return this.differences.get(name)!;
  }

  /** How far along a route the test went. Where the record cannot tell, it is `otherwise`. */
  private depthReached(record: ExecutionRecord, path: string, route: Route, otherwise = route.length): number {
    const [blob, spans = ''] = record.files[path] ?? [];
    let [recorded, current] = [this.bodiesOf(path, blob), this.bodiesOf(path, this.tree.files.get(path))];
    for (const [depth, index] of route.entries()) {
      if (!recorded || recorded.own !== current?.own) return Math.max(depth, otherwise);
      [recorded, current] = [recorded.inner[index], current.inner[index]];
      if (!overlaps(spans, recorded!.from, recorded!.to)) return depth;
    }
    return route.length;
  }

  private bodiesOf(path: string, blob: string | undefined): Body | undefined {
    return this.outlines.of(path, blob, 'recorded')?.bodies;
  }
}
