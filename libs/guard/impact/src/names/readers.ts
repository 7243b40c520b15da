// A changed constant or table is a change to the functions that read it. Execution records say which tests entered those.
import { overlaps, type Part } from '@oguard/javascript';
import type { ExecutionRecord, Subset } from '@oguard/model';
import { getOrInsert } from '@oguard/util';
import type { ChangedNames, Versions } from './changed-names.ts';
import { partsById } from './differences.ts';
import type { Declaration } from './declarations.ts';

export class Readers {
  /** Code that cannot run without meeting the change. A file's `loading` is among it where that is so of loading the file. */
  private readonly found = new Set<Declaration>();
  private readonly counterparts = new Map<string, Map<Part, Part | undefined>>();

  constructor(
    private readonly names: ChangedNames,
    private readonly versions: Versions,
  ) {
    const { graph, files } = names;
    const users = new Map<Declaration, { user: Declaration; isEarly: boolean }[]>();
    const note = (targets: Declaration[], user: Declaration, isEarly: boolean): void => {
      for (const target of targets) getOrInsert(users, target, () => []).push({ user, isEarly });
    };
    for (const path of files) {
      const { loading, declarations } = graph.file(path);
      note(graph.targetsOf(loading), loading, false);
      for (const each of declarations) {
        if (each.part.loadsAnything) this.found.add(each.part.bodies.length > 0 ? each : loading);
        for (const use of each.part.early) note(graph.resolve(path, use), each, true);
        for (const use of graph.lateUsesOf(each)) note(graph.resolve(path, use), each, false);
      }
    }

    const values = new Set<Declaration>();
    for (const changed of files.flatMap((path) => [...names.changedIn(path)])) {
      const former = this.counterpartOf(changed, versions.baseline.files.get(changed.path));
      if (graph.isLoading(changed) || (changed.part.isFunction && former?.isFunction)) this.found.add(changed);
      else values.add(changed.owner ?? changed);
    }
    // What is made of a changed value on import is a changed value too.
    for (const value of values) for (const { user, isEarly } of users.get(value) ?? []) (isEarly ? values : this.found).add(user);
  }

  /**
   * The bodies of the readers that a recorded run entered. Undefined where it may have met the change anywhere: `imported`
   * are the files that the test imports, and one that its record lacks may have run in any way.
   */
  enteredBy(record: ExecutionRecord, imported: ReadonlyMap<string, unknown>): Subset['bodies'] | undefined {
    const entered: Subset['bodies'] = [];
    for (const reader of this.found) {
      const { path } = reader;
      if (!imported.has(path)) continue;
      const [blob, spans] = record.files[path] ?? [];
      if (spans === undefined || this.names.graph.isLoading(reader)) return undefined;
      const recorded = this.counterpartOf(reader, blob);
      // What is new is reached only through other changed code.
      if (!recorded && !this.names.changedIn(path).has(reader)) return undefined;
      for (const [from, to] of recorded?.bodies ?? []) if (overlaps(spans, from, to)) entered.push({ path, from, to });
    }
    return entered;
  }

  /** The same part in another version of its file. */
  private counterpartOf({ path, part }: Declaration, blob: string | undefined): Part | undefined {
    const { subject, tables } = this.versions;
    if (blob === subject.files.get(path)) return part;
    const pairs = getOrInsert(this.counterparts, `${path} ${blob}`, () => {
      const [then, now] = [tables.of(path, blob, 'recorded'), this.names.graph.file(path).table];
      const old = then && partsById(then);
      return new Map(Array.from(now ? partsById(now) : [], ([id, each]) => [each, old?.get(id)]));
    });
    return pairs.get(part);
  }
}
